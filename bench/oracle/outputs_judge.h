#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>

#include "oracle/partition.h"
#include "oracle/standard.h"

namespace rb {

// What one call's outputs come to. But for `relative_error`, which is the 2-norm of all errors over
// that of all true results, the verdict is the worst output's.
struct Judgement {
  Verdict verdict;
  std::uint64_t output = 0;
  Value expected;
  Value got;
};

// Judges one call's outputs on real data, in any order and from any thread.
class OutputsJudge {
 public:
  // `x` is read only to tell whether another index is a tie.
  OutputsJudge(const Problem& problem, const Partition& partition, SourcePtr x, const Rules& rules,
               double tolerance, NarrowType narrow = {});

  // Consecutive outputs, of which the first has the given index.
  void add(std::uint64_t first, std::span<const Expected> truths, const std::byte* got);
  // Empty if there were no outputs. Those that are not all of one call have no relative error.
  [[nodiscard]] std::optional<Judgement> finish(bool of_one_call = true) const;

 private:
  // The worst output has the gravest status, then the most ULPs of error, then the lowest index.
  struct Suspect {
    Status status = Status::ok;
    long double ulps = -2;  // any output has more
    std::uint64_t output = UINT64_MAX;
    Expected expected{};
    Value got{};
  };

  template <class Word>
  void add_as(std::uint64_t first, std::span<const Expected> truths, const std::byte* got);

  const Partition& partition_;
  SourcePtr x_;
  Standard standard_;
  std::mutex mutex_;
  Suspect worst_;
  bool any_measured_ = false;
  long double squared_errors_ = 0;
  long double squared_truths_ = 0;
};

}  // namespace rb
