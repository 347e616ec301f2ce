#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/device.h"
#include "core/problem.h"

namespace rb {

// Where a problem's input lies in one buffer, with poison all around:
//   guard | x gap y gap | x gap y gap | ... | guard
// Unless the problem is a whole array, each copy starts with `offsets margin outputs margin gap`,
// so that those are as cold as the elements.
struct InputLayout {
  static constexpr std::uint64_t kGuardBytes = 64 << 10;

  // As many copies as cover `span_bytes`, and at least one.
  explicit InputLayout(const Problem& problem, std::uint64_t span_bytes = 0);

  std::uint64_t offsets_bytes = 0;
  std::uint64_t margin_bytes = 0;
  std::uint64_t framed_bytes = 0;  // the outputs and both margins
  std::uint64_t before_x = 0;      // in one copy
  std::uint64_t array_bytes;       // with its gap
  std::uint64_t copy_bytes;
  std::uint64_t copies;

  [[nodiscard]] std::uint64_t start_of(std::uint64_t copy) const {
    return kGuardBytes + copy * copy_bytes;
  }
  [[nodiscard]] std::uint64_t total_bytes() const { return start_of(copies) + kGuardBytes; }
};

// The most that one input buffer may take on the device.
std::uint64_t room_on(const DeviceInfo& device);

// Why the device has no room for `bytes`, if it has none.
std::optional<std::string> why_no_room(const DeviceInfo& device, std::uint64_t bytes);

// What successive calls must read before the caches hold nothing of the first.
std::uint64_t cold_span(const DeviceInfo& device);

}  // namespace rb
