#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/device.h"

namespace rb {

// The outputs of one call, in the host's memory.
struct Outputs {
  std::span<const std::byte> bytes;
  std::uint64_t digest = 0;
  std::optional<std::int64_t>
      stray_byte;  // the first that changed in a margin, from the first output
  Buffer memory;
};

using OutputsPtr = std::shared_ptr<const Outputs>;

// Tells whether two calls gave the same bits.
std::uint64_t digest_of_outputs(std::span<const std::byte> bytes);

// Host memory for outputs. It is kept from group to group, because pinning it is slow.
class OutputsPool {
 public:
  // Waits for the device. `out` lies within `framed`. Calls that gave the same bits get the same
  // object, for as long as someone holds it. Throws OutOfMemory.
  OutputsPtr fetch(Device& device, const ArrayView& framed, const ArrayView& out);

 private:
  std::vector<std::shared_ptr<Outputs>> all_;
};

}  // namespace rb
