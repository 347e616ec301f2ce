#pragma once

#include <algorithm>
#include <cstdint>

#include "core/problem.h"

namespace rb::host {

struct Range {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

inline constexpr std::uint64_t kPageBytes = 4 << 10;

// Waking a team costs about as long as one core takes to read this much from memory.
inline constexpr std::uint64_t kLeastBytesPerThread = 64 << 10;

constexpr unsigned threads_worth_using(std::uint64_t bytes, std::uint64_t cpus) {
  return static_cast<unsigned>(std::clamp<std::uint64_t>(bytes / kLeastBytesPerThread, 1, cpus));
}

// One of the consecutive parts of [0, count) that have this length. The last ones may be empty.
constexpr Range part_of(std::uint64_t count, std::uint64_t length, std::uint64_t index) {
  const std::uint64_t first = std::min(index * length, count);
  return {first, std::min(length, count - first)};
}

// Calls work(part) in parallel, on one part of [0, count) for each thread. Parts start at multiples
// of `granule`.
template <class Work>
void share_out(std::uint64_t count, std::uint64_t granule, unsigned threads, const Work& work) {
  if (threads == 1) return work(Range{0, count});
  const std::uint64_t length = ceil_div(ceil_div(count, granule), threads) * granule;
#pragma omp parallel for num_threads(threads) schedule(static)
  for (unsigned thread = 0; thread < threads; ++thread) {
    work(part_of(count, length, thread));
  }
}

}  // namespace rb::host
