#include "oracle/outputs_judge.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

namespace rb {

OutputsJudge::OutputsJudge(const Problem& problem, const Partition& partition, SourcePtr x,
                           const Rules& rules, double tolerance, NarrowType narrow)
    : partition_(partition),
      x_(std::move(x)),
      standard_(problem, partition.longest(), rules, tolerance, narrow) {}

void OutputsJudge::add(std::uint64_t first, std::span<const Expected> truths,
                       const std::byte* got) {
  info(truths.front().value.type).bytes == 4 ? add_as<std::uint32_t>(first, truths, got)
                                             : add_as<std::uint64_t>(first, truths, got);
}

template <class Word>
void OutputsJudge::add_as(std::uint64_t first, std::span<const Expected> truths,
                          const std::byte* got) {
  Suspect worst;
  bool any_measured = false;
  long double squared_errors = 0;
  long double squared_truths = 0;
  for (std::size_t k = 0; k < truths.size(); ++k) {
    const Expected& expected = truths[k];
    const Value answer{expected.value.type, load<Word>(got, k)};
    Status status = standard_.status_of(expected, answer);
    // Poison is a NaN, but not the answer of an empty mean.
    if (answer.bits == static_cast<Word>(kPoisonBits) && answer != expected.value)
      status = Status::wrong;
    if (status == Status::wrong && standard_.allows_ties() && worst.status != Status::wrong &&
        standard_.is_tie(*partition_.elements_of(x_, first + k), expected.value, answer)) {
      status = Status::ok;
    }
    long double ulps = status == Status::ok ? -1 : std::numeric_limits<long double>::max();
    if (Standard::both_finite(expected.value, answer)) {
      const long double error = Standard::error_of(expected, answer);
      const long double truth = Standard::truth_of(expected);
      any_measured = true;
      squared_errors += error * error;
      squared_truths += truth * truth;
      // A missed zero has no error in ULPs, but is worse than an exact answer.
      ulps = truth != 0 || error == 0 ? standard_.in_ulps(error, expected)
                                      : std::max(ulps, std::numeric_limits<long double>::min());
    }
    if (status > worst.status || (status == worst.status && ulps > worst.ulps))
      worst = {status, ulps, first + k, expected, answer};
  }

  const std::scoped_lock lock(mutex_);
  if (std::tie(worst.status, worst.ulps, worst_.output) >
      std::tie(worst_.status, worst_.ulps, worst.output))
    worst_ = worst;
  any_measured_ |= any_measured;
  squared_errors_ += squared_errors;
  squared_truths_ += squared_truths;
}

std::optional<Judgement> OutputsJudge::finish(bool of_one_call) const {
  const auto& [status, ulps, output, expected, got] = worst_;
  if (output == UINT64_MAX) return std::nullopt;
  const auto relative_error = of_one_call && any_measured_
                                  ? ratio_of(std::sqrt(squared_errors_), std::sqrt(squared_truths_))
                                  : std::nullopt;
  Verdict verdict = standard_.verdict(status, expected, got, relative_error);
  if (verdict.status != Status::ok) verdict.reason += fmt::format(", at output {}", output);
  return Judgement{verdict, output, expected.value, got};
}

}  // namespace rb
