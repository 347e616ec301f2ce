#pragma once

#include <memory>
#include <new>

#include "backends/host/host_reducer.h"
#include "backends/host/reader.h"
#include "core/thread_pool.h"

namespace rb::host {

// What a method needs unless it says otherwise. A method is a class with
//   Partial reduce(const Reader&, Range, std::byte* scratch) const;  // the range may be empty
//   void merge(const Reader&, Partial& total, const Partial& later) const;
//   Value finish(const Partial&) const;
struct Method {
  static constexpr std::size_t kScratchBytes = 0;  // for each thread
  // Enough to hide the cost of starting and merging a partial.
  static constexpr std::uint64_t kLeastShareBytes = 128 << 10;
};

// Reduces shares of the input on several threads. Each share has its own partial result, and those
// are merged in order, so the answer does not depend on which thread took which.
template <class Method>
class ThreadedReducer final : public HostReducer {
 public:
  ThreadedReducer(const Problem& problem, unsigned threads, Method method)
      : HostReducer(problem),
        method_(std::move(method)),
        reader_(problem),
        threads_(threads),
        shares_(share_count(problem, threads, Method::kLeastShareBytes)),
        share_length_(share_length(problem, shares_)),
        scratch_pitch_(ceil_div(reader_.scratch_bytes() + Method::kScratchBytes, kApart) * kApart) {
    workspace_bytes = shares_ * sizeof(Slot) + threads * scratch_pitch_;
  }

 private:
  // So that threads do not take cache lines, which are fetched in pairs, from one another.
  static constexpr std::size_t kApart = 2 * kLineBytes;
  struct alignas(kApart) Slot {
    typename Method::Partial partial;
  };

  Value reduce(const std::byte* x, const std::byte* y, std::byte* workspace) const override {
    auto* slots = reinterpret_cast<Slot*>(workspace);
    const auto work = [&](std::size_t share, unsigned thread) {
      std::byte* scratch = workspace + shares_ * sizeof(Slot) + thread * scratch_pitch_;
      const Range range = share_of(problem().n(), share_length_, share);
      new (slots + share) Slot{
          method_.reduce(reader_.aimed(x, y, scratch), range, scratch + reader_.scratch_bytes())};
    };
    parallel_for(shares_, threads_, std::cref(work));
    const Reader reader = reader_.aimed(x, y, nullptr);
    for (std::size_t k = 1; k < shares_; ++k)
      method_.merge(reader, slots->partial, slots[k].partial);
    return method_.finish(slots->partial);
  }

  Method method_;
  Reader reader_;
  unsigned threads_;
  std::uint64_t shares_;
  std::uint64_t share_length_;
  std::size_t scratch_pitch_;
};

template <class Method>
std::shared_ptr<Reducer> reducer_by(Method method, const Problem& problem, unsigned threads) {
  return std::make_shared<ThreadedReducer<Method>>(problem, threads, std::move(method));
}

}  // namespace rb::host
