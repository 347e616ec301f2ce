#pragma once

#include <span>

#include "core/device.h"

namespace rb {

// The route by which answers reach the host. Every strategy and library uses it, so that none is
// favoured.
class OutputBuffer {
 public:
  // With `stored_once`, a kernel only stores to it, so on CUDA it may lie in the host's memory.
  OutputBuffer(Device& device, std::uint64_t bytes, bool stored_once);

  [[nodiscard]] const ArrayView& view() const { return buffer_; }
  // Queues its filling, so that a stale answer cannot pass.
  void poison() const;
  // Waits for all queued work, and returns what these bytes then hold.
  [[nodiscard]] std::span<const std::byte> fetch(std::uint64_t at, std::uint64_t bytes) const;
  [[nodiscard]] Value first(Type type) const {
    return Value::at(type, fetch(0, info(type).bytes).data());
  }

 private:
  Device& device_;
  Buffer on_host_;
  Buffer buffer_;  // may be the same memory
};

}  // namespace rb
