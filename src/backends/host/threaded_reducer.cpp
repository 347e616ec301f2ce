#include "backends/host/threaded_reducer.h"

#include <algorithm>

#include "core/thread_pool.h"

namespace rb::host {
namespace {

// So that threads do not take cache lines, which are fetched in pairs, from one another.
constexpr std::size_t kApart = 2 * kLineBytes;

std::size_t padded(std::size_t bytes) { return ceil_div(bytes, kApart) * kApart; }

// Several shares a thread let the fast threads relieve a slow one.
std::uint64_t share_count(const Problem& problem, std::uint64_t threads,
                          std::uint64_t least_bytes) {
  constexpr std::uint64_t kMostPerThread = 32;
  if (threads == 1) return 1;
  return threads *
         std::clamp<std::uint64_t>(problem.bytes() / threads / least_bytes, 1, kMostPerThread);
}

// In elements, and a whole number of tiles' lines. A long share is an odd number of pages: streams
// that lie a power of two apart meet in the same cache sets and memory banks.
std::uint64_t share_length(const Problem& problem, std::uint64_t shares) {
  constexpr std::uint64_t kPagesWorthStaggering = 32;
  const std::uint64_t width = info(problem.working_type()).bytes;
  const std::uint64_t bytes = ceil_div(problem.n(), shares) * width;
  const std::uint64_t pages = ceil_div(bytes, kPageBytes);
  if (pages >= kPagesWorthStaggering) return (pages | 1) * kPageBytes / width;
  return ceil_div(bytes, kStreams * kLineBytes) * kStreams * kLineBytes / width;
}

}  // namespace

ThreadedReducer::ThreadedReducer(const Problem& problem, unsigned threads, Needs needs)
    : HostReducer(problem),
      reader_(problem),
      threads_(threads),
      shares_(share_count(problem, threads, needs.least_share_bytes)),
      share_length_(share_length(problem, shares_)),
      partial_pitch_(padded(needs.partial_bytes)),
      scratch_pitch_(padded(reader_.scratch_bytes() + needs.scratch_bytes)) {
  workspace_bytes = shares_ * partial_pitch_ + threads * scratch_pitch_;
}

Value ThreadedReducer::reduce(const std::byte* x, const std::byte* y, std::byte* workspace) const {
  const std::span partials(workspace, shares_ * partial_pitch_);
  const auto work = [&](std::size_t share, unsigned thread) {
    std::byte* scratch = workspace + partials.size() + thread * scratch_pitch_;
    reduce_share(reader_.aimed(x, y, scratch), share_of(problem().n(), share_length_, share),
                 scratch + reader_.scratch_bytes(), &partials[share * partial_pitch_]);
  };
  parallel_for(shares_, threads_, std::cref(work));
  return merge(reader_.aimed(x, y, nullptr), partials, partial_pitch_);
}

}  // namespace rb::host
