#include <fmt/format.h>

#include "api/internals.h"
#include "backends/cuda/cuda_backend.h"
#include "backends/host/host.h"
#include "backends/opencl/opencl.h"
#include "core/float_mode.h"
#include "core/text.h"

namespace reducebench {

Queue Queue::open(const std::string& device) {
  const rb::DefaultFloatMode mode;
  if (device == "host") return rb::Internals::queue_on(rb::open_host());
  const auto parts = rb::split(device, ':');
  if (const auto index = rb::parse_number<unsigned>(parts.back()); index && parts.size() == 2) {
    if (parts.front() == "cuda") return rb::Internals::queue_on(rb::open_cuda(*index));
    if (parts.front() == "opencl") return rb::Internals::queue_on(rb::open_opencl(*index));
  }
  throw UsageError(fmt::format("unknown device '{}': write host, cuda:N or opencl:N", device));
}

Queue Queue::adopt(CUstream_st* stream) {
  const rb::DefaultFloatMode mode;
  return rb::Internals::queue_on(rb::adopt_cuda(stream));
}

Queue Queue::adopt(_cl_command_queue* queue) {
  const rb::DefaultFloatMode mode;
  return rb::Internals::queue_on(rb::adopt_opencl(queue));
}

CUstream_st* Queue::cuda_stream() const {
  const rb::Device& device = *state_->device;
  return device.info().backend == Backend::cuda ? static_cast<CUstream_st*>(device.handle())
                                                : nullptr;
}

_cl_command_queue* Queue::opencl_queue() const {
  const rb::Device& device = *state_->device;
  return device.info().backend == Backend::opencl ? static_cast<_cl_command_queue*>(device.handle())
                                                  : nullptr;
}

void Queue::wait() const {
  const rb::DefaultFloatMode mode;
  state_->device->finish();
}

}  // namespace reducebench
