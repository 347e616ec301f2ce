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

// Calls work(thread, share) in parallel on consecutive shares of [0, count). They start at
// multiples of `granule` and depend on the arguments alone; the last ones may be empty.
template <class Work>
void share_out(std::uint64_t count, std::uint64_t granule, unsigned threads, const Work& work) {
  if (threads == 1) return work(0, Range{0, count});
  const std::uint64_t share = ceil_div(ceil_div(count, granule), threads) * granule;
#pragma omp parallel for num_threads(threads) schedule(static)
  for (unsigned thread = 0; thread < threads; ++thread) {
    const std::uint64_t first = std::min(thread * share, count);
    work(thread, Range{first, std::min(share, count - first)});
  }
}

}  // namespace rb::host
