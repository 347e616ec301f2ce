#include "peers/opencl/support.h"

#include <fmt/format.h>

#include <algorithm>

#include "backends/opencl/opencl_buffer.h"

namespace rb {

std::optional<Skip> opencl_peer_refusal(std::string_view library, const Problem& problem,
                                        const DeviceInfo& device, std::uint64_t largest_index) {
  if (info(problem.type).arithmetic == Type::f64 && !device.has("f64")) {
    return Skip{"the device has no f64"};
  }
  if (problem.n == 0) return Skip{fmt::format("{} gives no answer for no elements", library)};
  if (std::max(problem.extent(), problem.stride) > largest_index) {
    return Skip{fmt::format("{} indexes its input with 32 bits", library)};
  }
  return std::nullopt;
}

cl::Buffer window_on(OpenclDevice& device, const Input& input, std::uint64_t array,
                     const Problem& problem) {
  const std::uint64_t element_bytes = info(problem.type).bytes;
  const cl_buffer_region region{array * element_bytes, problem.extent() * element_bytes};
  cl::Buffer& whole = OpenclBuffer::native(*input.buffer);
  if (region.origin == 0) return whole;
  cl::Buffer window = checked_opencl("clCreateSubBuffer", [&](cl_int* status) {
    return whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region, status);
  });
  // A GPU's driver may put off its work on a new buffer until the first use, which is timed.
  if (!device.info().is_cpu()) {
    check_opencl(device.queue().enqueueMigrateMemObjects({window}, 0),
                 "clEnqueueMigrateMemObjects");
  }
  return window;
}

void CacheKeeper::use(const cl::Context& context) {
  if (context() == context_()) return;
  if (context_() != nullptr) clear_(context_());
  context_ = context;
}

}  // namespace rb
