#pragma once

#include <cstring>
#include <memory>
#include <new>

#include "backends/host/output_reducer.h"
#include "backends/host/reader.h"
#include "core/thread_pool.h"

namespace rb::host {

// What a method needs unless it says otherwise. A method is a class with
//   Partial reduce(const Reader&, Range, std::byte* scratch) const;  // the range may be empty
//   void merge(const Reader&, Partial& total, const Partial& later) const;
//   Value finish(const Partial&) const;
// If an output need not be one number, in place of finish() it has
//   std::size_t answer_bytes() const;
//   void write(const Partial&, std::byte* out) const;
struct Method {
  static constexpr std::size_t kScratchBytes = 0;  // for each thread

  static ReadAs reads(const Problem& problem) {
    return {problem.working_type(), problem.op == Op::nansum};
  }
};

// Reduces shares of an output on several threads. Each share has its own partial result, and those
// are merged in order, so the answer does not depend on which thread took which.
template <class Method>
class ThreadedMethod final : public OutputReducer {
 public:
  ThreadedMethod(Problem problem, Method method)
      : problem_(std::move(problem)),
        method_(std::move(method)),
        reader_(problem_, Method::reads(problem_)),
        scratch_pitch_(round_up(reader_.scratch_bytes() + Method::kScratchBytes, kApart)) {}
  ThreadedMethod(const ThreadedMethod&) = delete;  // the reader points into the problem
  ThreadedMethod& operator=(const ThreadedMethod&) = delete;

  [[nodiscard]] std::size_t answer_bytes() const override {
    if constexpr (kWrites) return method_.answer_bytes();
    return info(problem_.result_type()).bytes;
  }

  [[nodiscard]] std::uint64_t workspace_bytes(unsigned threads) const override {
    if (threads == 1) return scratch_pitch_;
    return threads * scratch_pitch_ + shares_of(problem_.length(), threads) * sizeof(Slot);
  }

  void reduce(const std::byte* x, const std::byte* y, std::uint64_t n, unsigned threads,
              std::byte* workspace, std::byte* out) const override {
    const auto partial_of = [&](Range range, unsigned thread) {
      std::byte* scratch = workspace + thread * scratch_pitch_;
      return method_.reduce(reader_.aimed(x, y, scratch), range, scratch + reader_.scratch_bytes());
    };
    if (threads == 1) return write(partial_of({0, n}, 0), out);

    const std::uint64_t shares = shares_of(n, threads);
    const std::uint64_t length = share_length(n, info(problem_.working_type()).bytes, shares);
    auto* slots = reinterpret_cast<Slot*>(workspace + threads * scratch_pitch_);
    const auto work = [&](std::size_t share, unsigned thread) {
      new (slots + share) Slot{partial_of(share_of(n, length, share), thread)};
    };
    parallel_for(shares, threads, std::cref(work));
    const Reader reader = reader_.aimed(x, y, nullptr);
    for (std::size_t k = 1; k < shares; ++k)
      method_.merge(reader, slots->partial, slots[k].partial);
    write(slots->partial, out);
  }

 private:
  static constexpr bool kWrites = requires { &Method::write; };

  struct alignas(kApart) Slot {
    typename Method::Partial partial;
  };

  void write(const typename Method::Partial& total, std::byte* out) const {
    if constexpr (kWrites) {
      method_.write(total, out);
    } else {
      const Value answer = method_.finish(total);
      std::memcpy(out, &answer.bits, info(answer.type).bytes);
    }
  }

  [[nodiscard]] std::uint64_t shares_of(std::uint64_t n, unsigned threads) const {
    // Enough to hide the cost of starting its streams, and of merging its partial.
    constexpr std::uint64_t kLeastShareBytes = 1 << 20;
    const std::uint64_t bytes = n * info(problem_.type).bytes * info(problem_.op).inputs();
    return share_count(bytes, threads, kLeastShareBytes);
  }

  Problem problem_;
  Method method_;
  Reader reader_;
  std::size_t scratch_pitch_;
};

template <class Method>
std::shared_ptr<Reducer> reducer_by(Method method, const Problem& problem, unsigned threads,
                                    std::unique_ptr<const LaneKernel> lanes = nullptr) {
  return batch_reducer(problem, threads,
                       std::make_unique<ThreadedMethod<Method>>(problem, std::move(method)),
                       std::move(lanes));
}

}  // namespace rb::host
