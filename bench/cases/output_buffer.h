#pragma once

#include <span>

#include "jit/kernel_device.h"
#include "oracle/verdict.h"

namespace rb {

// The route by which answers reach the host. Every strategy and library uses it, so that none is
// favoured.
class OutputBuffer {
 public:
  // With `stored_once`, a kernel only stores to it, so on CUDA it may lie in the host's memory.
  OutputBuffer(Device& device, std::uint64_t bytes, bool stored_once) : device_(device) {
    auto* kernels = dynamic_cast<KernelDevice*>(&device);
    on_host_ = kernels != nullptr ? kernels->allocate_pinned(bytes) : device.allocate(bytes);
    const bool reachable =
        kernels == nullptr || (stored_once && device.info().backend == Backend::cuda);
    buffer_ = reachable ? on_host_ : device.allocate(bytes);
  }

  [[nodiscard]] const ArrayView& view() const { return buffer_; }
  // Queues its filling, so that a stale answer cannot pass.
  void poison() const { device_.fill(buffer_, kPoison); }
  // Waits for all queued work, and returns what these bytes then hold.
  [[nodiscard]] std::span<const std::byte> fetch(std::uint64_t at, std::uint64_t bytes) const {
    const std::span fetched(address_of(on_host_) + at, bytes);
    if (buffer_.memory == on_host_.memory) {
      device_.finish();
    } else {
      device_.read(part_of(buffer_, at, bytes), fetched.data());
    }
    return fetched;
  }
  [[nodiscard]] Value first(Type type) const {
    return Value::at(type, fetch(0, info(type).bytes).data());
  }

 private:
  Device& device_;
  Buffer on_host_;
  Buffer buffer_;  // may be the same memory
};

}  // namespace rb
