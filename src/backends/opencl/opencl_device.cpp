#include "backends/opencl/opencl_device.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "backends/opencl/opencl_buffer.h"
#include "backends/opencl/opencl_program.h"
#include "core/text.h"
#include "jit/launch_plan.h"

namespace rb {
namespace {

constexpr std::uint64_t kLeastToCommit = 16 << 20;
constexpr std::uint32_t kFewestGateTurns = 1 << 15;
constexpr std::uint32_t kMostGateTurns = 1 << 19;

std::string build_options(const cl::Device& device, const DeviceInfo& info) {
  // Some drivers print warnings straight to the terminal.
  std::string options = "-w";
  if (info.has("device_fence") && !info.has("ptx")) {
    options += fmt::format(" -cl-std=CL{}.0", opencl_major_version(device));
  }
  return options;
}

}  // namespace

int opencl_major_version(const cl::Device& device) {
  const auto words = split(device.getInfo<CL_DEVICE_VERSION>(), ' ');  // "OpenCL 3.0 ..."
  return words.size() < 2 ? 1 : parse_number<int>(split(words[1], '.').front()).value_or(1);
}

OpenclDevice::OpenclDevice(const cl::Device& device, DeviceInfo info)
    : info_(std::move(info)),
      context_(checked_opencl(
          "clCreateContext",
          [&](cl_int* status) { return cl::Context(device, nullptr, nullptr, nullptr, status); })),
      queue_(checked_opencl("clCreateCommandQueue",
                            [&](cl_int* status) {
                              return cl::CommandQueue(context_, device, CL_QUEUE_PROFILING_ENABLE,
                                                      status);
                            })),
      options_(build_options(device, info_)),
      gate_turns_(kFewestGateTurns) {}

std::unique_ptr<Buffer> OpenclDevice::allocate(std::uint64_t bytes) {
  auto buffer = make_opencl_buffer(queue_, bytes, info_.has("serial_items"));
  // Untouched pages count as free, so several buffers could each be promised the same memory.
  if (info_.shares_host_memory() && bytes >= kLeastToCommit) {
    static_cast<OpenclBuffer&>(*buffer).fill(0, bytes, std::array{std::byte{0}});
    finish();
  }
  return buffer;
}

cl::Event OpenclDevice::mark() {
  cl::Event event;
  check_opencl(queue_.enqueueMarkerWithWaitList(nullptr, &event), "clEnqueueMarkerWithWaitList");
  return event;
}

std::optional<double> OpenclDevice::time_on_device(const std::function<void()>& enqueue) {
  if (!gate_) {
    gate_ = compile(std::string(embedded_file("lib/gate.cl").text)).kernel("gate");
    gate_output_ = allocate(sizeof(std::uint32_t));
    gate_->set_buffer(0, *gate_output_);
  }
  gate_->set(1, gate_turns_);
  gate_->launch(1, 1);
  const cl::Event before = mark();
  enqueue();
  const cl::Event after = mark();
  check_opencl(queue_.flush(), "clFlush");
  const bool opened_early = before.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() == CL_COMPLETE;
  if (opened_early) gate_turns_ = std::min(2 * gate_turns_, kMostGateTurns);
  check_opencl(after.wait(), "clWaitForEvents");

  cl_ulong start = 0;
  cl_ulong end = 0;
  if (before.getProfilingInfo(CL_PROFILING_COMMAND_END, &start) != CL_SUCCESS ||
      after.getProfilingInfo(CL_PROFILING_COMMAND_END, &end) != CL_SUCCESS || end < start) {
    return std::nullopt;
  }
  return static_cast<double>(end - start) * 1e-9;
}

Program& OpenclDevice::compile(const std::string& source) {
  auto& program = programs_[source];
  if (!program) program = build_opencl_program(queue_, source, options_);
  return *program;
}

std::unique_ptr<Outbox> OpenclDevice::make_outbox(std::uint64_t bytes, bool /*written_once*/) {
  return make_opencl_outbox(queue_, allocate(bytes), !info_.is_cpu());
}

void OpenclDevice::fill(Buffer& buffer, std::uint32_t word) {
  static_cast<OpenclBuffer&>(buffer).fill(0, buffer.size(), std::as_bytes(std::span(&word, 1)));
}

PlainProgram& OpenclDevice::compile_plain(const std::string& source, const std::string& entry) {
  PlainProgram& plain = plain_programs_[{source, entry}];
  if (!plain.program) plain = build_plain_opencl_program(queue_, source, entry);
  return plain;
}

void OpenclDevice::store(Buffer& buffer, std::uint64_t at, Value value) {
  const auto bytes = std::as_bytes(std::span(&value.bits, 1)).first(rb::info(value.type).bytes);
  static_cast<OpenclBuffer&>(buffer).fill(at, bytes.size(), bytes);
}

void OpenclDevice::finish() { check_opencl(queue_.finish(), "clFinish"); }

}  // namespace rb
