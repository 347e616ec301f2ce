#pragma once

#include <algorithm>
#include <cstdint>

namespace rb::host {

struct Range {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

inline constexpr std::uint64_t kPageBytes = 4 << 10;

// Handing work to another thread costs about as long as one core takes to read this much.
inline constexpr std::uint64_t kLeastBytesPerThread = 64 << 10;

constexpr unsigned threads_worth_using(std::uint64_t bytes, std::uint64_t cpus) {
  return static_cast<unsigned>(std::clamp<std::uint64_t>(bytes / kLeastBytesPerThread, 1, cpus));
}

// One of the consecutive parts of [0, count) that have this length. The last ones may be empty.
constexpr Range share_of(std::uint64_t count, std::uint64_t length, std::uint64_t index) {
  const std::uint64_t first = std::min(index * length, count);
  return {first, std::min(length, count - first)};
}

}  // namespace rb::host
