#pragma once

#include <algorithm>
#include <cstdint>

#include "backends/host/tile.h"
#include "core/problem.h"

namespace rb::host {

struct Range {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

inline constexpr std::uint64_t kPageBytes = 4 << 10;
// So that threads do not take cache lines, which are fetched in pairs, from one another.
inline constexpr std::size_t kApart = 2 * kLineBytes;

constexpr std::uint64_t round_up(std::uint64_t count, std::uint64_t multiple) {
  return ceil_div(count, multiple) * multiple;
}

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

// Several shares a thread let the fast threads relieve a slow one.
inline constexpr std::uint64_t kMostSharesPerThread = 32;

inline std::uint64_t share_count(std::uint64_t bytes, std::uint64_t threads,
                                 std::uint64_t least_bytes) {
  if (threads == 1) return 1;
  return threads *
         std::clamp<std::uint64_t>(bytes / threads / least_bytes, 1, kMostSharesPerThread);
}

// In elements of this width, and a whole number of tiles' lines. A long share is an odd number of
// pages: streams that lie a power of two apart meet in the same cache sets and memory banks.
inline std::uint64_t share_length(std::uint64_t n, std::uint64_t width, std::uint64_t shares) {
  constexpr std::uint64_t kPagesWorthStaggering = 32;
  const std::uint64_t bytes = ceil_div(n, shares) * width;
  const std::uint64_t pages = ceil_div(bytes, kPageBytes);
  if (pages >= kPagesWorthStaggering) return (pages | 1) * kPageBytes / width;
  return round_up(bytes, kStreams * kLineBytes) / width;
}

}  // namespace rb::host
