#include "cases/output_buffer.h"

#include "jit/kernel_device.h"
#include "oracle/poison.h"

namespace rb {

OutputBuffer::OutputBuffer(Device& device, std::uint64_t bytes, bool stored_once)
    : device_(device) {
  auto* kernels = dynamic_cast<KernelDevice*>(&device);
  on_host_ = kernels != nullptr ? kernels->allocate_pinned(bytes) : device.allocate(bytes);
  const bool reachable =
      kernels == nullptr || (stored_once && device.info().backend == Backend::cuda);
  buffer_ = reachable ? on_host_ : device.allocate(bytes);
}

void OutputBuffer::poison() const { device_.fill(buffer_, kPoison); }

std::span<const std::byte> OutputBuffer::fetch(std::uint64_t at, std::uint64_t bytes) const {
  const std::span fetched(address_of(on_host_) + at, bytes);
  if (buffer_.memory == on_host_.memory) {
    device_.finish();
  } else {
    device_.read(part_of(buffer_, at, bytes), fetched.data());
  }
  return fetched;
}

}  // namespace rb
