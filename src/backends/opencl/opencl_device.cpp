#include "backends/opencl/opencl_device.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

#include "backends/opencl/opencl_program.h"
#include "core/text.h"
#include "jit/launch_plan.h"

namespace rb {
namespace {

constexpr std::uint64_t kHugePage = 2 << 20;
constexpr std::uint64_t kLeastToCommit = 16 << 20;
constexpr std::uint32_t kMostGateTurns = 1 << 19;

}  // namespace

int opencl_version(const cl::Device& device) {
  const auto words = split(device.getInfo<CL_DEVICE_VERSION>(), ' ');  // "OpenCL 3.0 ..."
  if (words.size() < 2) return 12;
  const auto numbers = split(words[1], '.');
  return 10 * parse_number<int>(numbers.front()).value_or(1) +
         parse_number<int>(numbers.back()).value_or(2);
}

OpenclDevice::OpenclDevice(cl::CommandQueue queue, DeviceInfo info)
    : KernelDevice(queue.getInfo<CL_QUEUE_CONTEXT>()(), queue.getInfo<CL_QUEUE_DEVICE>()()),
      info_(std::move(info)),
      queue_(std::move(queue)),
      out_of_order_(
          (queue_.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {}

Buffer OpenclDevice::create(cl_mem_flags flags, std::uint64_t bytes, void* host) {
  cl_mem memory = checked_opencl("clCreateBuffer", [&](cl_int* status) {
    return clCreateBuffer(queue_.getInfo<CL_QUEUE_CONTEXT>()(), flags, bytes, host, status);
  });
  return {Backend::opencl, std::shared_ptr<_cl_mem>(memory, clReleaseMemObject), bytes};
}

// PoCL's own allocations use small pages, and a TLB miss every 4 KiB costs a tenth of the speed.
Buffer OpenclDevice::create_in_huge_pages(std::uint64_t bytes) {
  const std::uint64_t rounded = ceil_div(bytes, kHugePage) * kHugePage;
  std::unique_ptr<void, decltype(&std::free)> pages(std::aligned_alloc(kHugePage, rounded),
                                                    &std::free);
  if (!pages) throw OutOfMemory("the host is out of memory");
  madvise(pages.get(), rounded, MADV_HUGEPAGE);
  Buffer buffer = create(CL_MEM_USE_HOST_PTR, bytes, pages.get());
  clSetMemObjectDestructorCallback(
      memory_of(buffer), [](cl_mem, void* owned) { std::free(owned); }, pages.release());
  return buffer;
}

Buffer OpenclDevice::allocate(std::uint64_t bytes) {
  Buffer buffer = info_.has("serial_items") && bytes >= kHugePage
                      ? create_in_huge_pages(bytes)
                      : create(CL_MEM_READ_WRITE, bytes);
  // Untouched pages count as free, so several buffers could each be promised the same memory.
  if (info_.shares_host_memory() && bytes >= kLeastToCommit) {
    fill(part_of(buffer, 0, bytes / 4 * 4), {Type::u32});
    finish();
  }
  return buffer;
}

Buffer OpenclDevice::allocate_zeros(std::uint64_t bytes) {
  return create(CL_MEM_COPY_HOST_PTR, bytes, std::vector<std::byte>(bytes).data());
}

Buffer OpenclDevice::allocate_pinned(std::uint64_t bytes) {
  if (info_.is_cpu()) return {Backend::host, std::make_shared<std::byte[]>(bytes), bytes};
  const cl::CommandQueue aside(queue_.getInfo<CL_QUEUE_CONTEXT>(),
                               queue_.getInfo<CL_QUEUE_DEVICE>());
  const Buffer pinned = create(CL_MEM_ALLOC_HOST_PTR, bytes);
  void* mapped = checked_opencl("clEnqueueMapBuffer", [&](cl_int* status) {
    return clEnqueueMapBuffer(aside(), memory_of(pinned), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                              bytes, 0, nullptr, nullptr, status);
  });
  const auto unmap = [aside, pinned](void* done) {
    clEnqueueUnmapMemObject(aside(), memory_of(pinned), done, 0, nullptr, nullptr);
  };
  return {Backend::host, {mapped, unmap}, bytes};
}

Buffer OpenclDevice::own_buffer(const ArrayView& view) {
  Buffer part = sub_buffer(view);
  // A GPU's driver may put off its work on a new buffer until the first use.
  if (cl_mem memory = memory_of(part); !info_.is_cpu()) {
    check_opencl(clEnqueueMigrateMemObjects(queue_(), 1, &memory, 0, 0, nullptr, nullptr),
                 "clEnqueueMigrateMemObjects");
  }
  return part;
}

// A caller's queue may run its commands in any order, unless barriers lie between them.
void OpenclDevice::keep_order() {
  if (out_of_order_) check_opencl(queue_.enqueueBarrierWithWaitList(), "clEnqueueBarrier");
}

// After the host writes part of a buffer, Oclgrind takes all the rest of it to be uninitialised.
void OpenclDevice::remind_simulator(const ArrayView& written) {
  if (info_.vendor != "Oclgrind") return;
  const cl::Buffer memory(memory_of(written), true);
  std::vector<std::byte> whole(memory.getInfo<CL_MEM_SIZE>());
  queue_.enqueueReadBuffer(memory, CL_TRUE, 0, whole.size(), whole.data());
  queue_.enqueueWriteBuffer(memory, CL_TRUE, 0, whole.size(), whole.data());
}

void OpenclDevice::write(const ArrayView& to, const void* from) {
  if (to.bytes == 0) return;
  check_opencl(clEnqueueWriteBuffer(queue_(), memory_of(to), CL_TRUE, to.offset, to.bytes, from, 0,
                                    nullptr, nullptr),
               "clEnqueueWriteBuffer");
  finish();  // a blocking write may return as soon as the driver has its own copy
  remind_simulator(to);
}

void OpenclDevice::read(const ArrayView& from, void* to) {
  stop_clock();
  if (from.bytes == 0) return;
  check_opencl(clEnqueueReadBuffer(queue_(), memory_of(from), CL_TRUE, from.offset, from.bytes, to,
                                   0, nullptr, nullptr),
               "clEnqueueReadBuffer");
}

void OpenclDevice::copy(const ArrayView& from, const ArrayView& to) {
  if (from.bytes == 0) return;
  check_opencl(clEnqueueCopyBuffer(queue_(), memory_of(from), memory_of(to), from.offset, to.offset,
                                   from.bytes, 0, nullptr, nullptr),
               "clEnqueueCopyBuffer");
  finish();
  remind_simulator(to);
}

void OpenclDevice::fill(const ArrayView& view, Value number) {
  check_opencl(
      clEnqueueFillBuffer(queue_(), memory_of(view), &number.bits, rb::info(number.type).bytes,
                          view.offset, view.bytes, 0, nullptr, nullptr),
      "clEnqueueFillBuffer");
  keep_order();
  remind_simulator(view);
}

void OpenclDevice::finish() { check_opencl(queue_.finish(), "clFinish"); }

std::unique_ptr<Program> OpenclDevice::build(const std::string& source) {
  // Some drivers print warnings straight to the terminal.
  std::string options = "-w";
  if (info_.has("device_fence") && !info_.has("ptx")) {
    // A device of version 1.2 may have OpenCL C 2.0, as ROCm's older ones do.
    options += opencl_version(queue_.getInfo<CL_QUEUE_DEVICE>()) >= 30 ? " -cl-std=CL3.0"
                                                                       : " -cl-std=CL2.0";
  }
  return std::make_unique<OpenclProgram>(queue_, source, options);
}

void OpenclDevice::launch(const Kernel& kernel, std::uint64_t groups, std::uint64_t group_size,
                          std::span<const KernelArgument> arguments) {
  keep_order();
  launch_opencl(queue_, kernel, groups, group_size, arguments);
  keep_order();
}

cl::Event OpenclDevice::mark() {
  cl::Event event;
  check_opencl(queue_.enqueueMarkerWithWaitList(nullptr, &event), "clEnqueueMarkerWithWaitList");
  return event;
}

std::optional<double> OpenclDevice::time_on_device(const std::function<void()>& enqueue) {
  if (!clock_.gate) {
    clock_.gate = compile(embedded_file("timing/gate.cl").text).kernel("gate");
    clock_.gate_output = allocate(sizeof(std::uint32_t));
  }
  launch(*clock_.gate, 1, 1,
         std::array<KernelArgument, 2>{clock_.gate_output, Value{Type::u32, clock_.gate_turns}});
  clock_.start = mark();
  clock_.running = true;
  enqueue();
  stop_clock();
  check_opencl(clock_.end.wait(), "clWaitForEvents");

  cl_ulong start = 0;
  cl_ulong end = 0;
  if (clock_.start.getProfilingInfo(CL_PROFILING_COMMAND_END, &start) != CL_SUCCESS ||
      clock_.end.getProfilingInfo(CL_PROFILING_COMMAND_END, &end) != CL_SUCCESS || end < start) {
    return std::nullopt;
  }
  return static_cast<double>(end - start) * 1e-9;
}

void OpenclDevice::stop_clock() {
  if (!clock_.running) return;
  clock_.running = false;
  clock_.end = mark();
  check_opencl(queue_.flush(), "clFlush");
  const bool opened_early =
      clock_.start.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() == CL_COMPLETE;
  if (opened_early) clock_.gate_turns = std::min(2 * clock_.gate_turns, kMostGateTurns);
}

}  // namespace rb
