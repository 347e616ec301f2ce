#pragma once

#include <algorithm>
#include <cstdint>

#include "core/problem.h"

namespace rb::host {

struct Range {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

// Waking a team costs about as long as one core takes to read this much from memory.
inline constexpr std::uint64_t kLeastBytesPerThread = 64 << 10;

constexpr unsigned threads_worth_using(std::uint64_t bytes, std::uint64_t cpus) {
  return static_cast<unsigned>(std::clamp<std::uint64_t>(bytes / kLeastBytesPerThread, 1, cpus));
}

// One of `shares` consecutive parts of [0, count), which start at multiples of `granule`. The last
// ones may be empty.
constexpr Range share_of(std::uint64_t count, std::uint64_t granule, std::uint64_t shares,
                         std::uint64_t index) {
  const std::uint64_t length = ceil_div(ceil_div(count, granule), shares) * granule;
  const std::uint64_t first = std::min(index * length, count);
  return {first, std::min(length, count - first)};
}

// Calls work(share) in parallel, on one share of [0, count) for each thread.
template <class Work>
void share_out(std::uint64_t count, std::uint64_t granule, unsigned threads, const Work& work) {
  if (threads == 1) return work(Range{0, count});
#pragma omp parallel for num_threads(threads) schedule(static)
  for (unsigned thread = 0; thread < threads; ++thread) {
    work(share_of(count, granule, threads, thread));
  }
}

}  // namespace rb::host
