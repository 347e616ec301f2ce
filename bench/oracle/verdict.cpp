#include "oracle/verdict.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "oracle/standard.h"

namespace rb {
namespace {

constexpr double kNoCorrectDigit = 0.1;

// An error can be too large for a double, and a result file holds no infinity.
double capped(long double error) {
  return static_cast<double>(std::min<long double>(error, std::numeric_limits<double>::max()));
}

}  // namespace

std::optional<double> ratio_of(long double error, long double truth) {
  if (error == 0) return 0;
  return truth == 0 ? std::nullopt : std::optional(capped(error / std::fabs(truth)));
}

Standard::Standard(const Problem& problem, std::uint64_t longest, const Rules& rules,
                   double tolerance, NarrowType narrow)
    : op_(problem.op),
      rules_(rules),
      format_(format_of(problem.result_type())),
      narrow_(narrow),
      may_round_(!is_integer(problem.type) && !definition(op_).compares() &&
                 (!rules.correctly_rounded || definition(op_).answer == Answer::logsumexp)),
      has_one_nan_(rules.correctly_rounded && !may_round_ && !definition(op_).compares()),
      never_negative_(definition(op_).is_spread()),
      is_extreme_(definition(op_).answer == Answer::winner),
      allows_ties_(rules.any_tied_index && definition(op_).is_index()),
      per_magnitude_(tolerance * power_of_two(-format_.fraction_bits)),
      underflow_(longest * power_of_two(1 - format_.bias() - format_.fraction_bits)) {}

// Two elements tie if swapping them does not move the winner.
bool Standard::is_tie(const Source& x, Value expected, Value got) const {
  const std::uint64_t base = definition(op_).first_index;
  if (got.bits - base >= x.size()) return false;
  const auto winner_of = [&](Value first, Value second) {
    const auto oracle = make_oracle(op_, x.type());
    std::vector<std::byte> element(info(x.type()).bytes);
    for (const Value index : {first, second}) {
      x.read(index.bits - base, element);
      oracle->add(element, {});
    }
    return oracle->finish().value;
  };
  return winner_of(expected, got) == winner_of(got, expected);
}

Verdict Standard::verdict(Status status, const Expected& expected, Value got,
                          std::optional<double> relative_error) const {
  Verdict verdict{.status = status, .relative_error = relative_error};
  const bool is_measured = both_finite(expected.value, got);
  const long double error = is_measured ? error_of(expected, got) : 0;
  if (is_measured && ratio_of(error, truth_of(expected)))
    verdict.ulp_error = capped(in_ulps(error, expected));

  const auto contrast = [&] {
    if (same_number(got, expected.value))
      return fmt::format("got the NaN {:#x}, expected {:#x}", got.bits, expected.value.bits);
    return fmt::format("got {}, expected {}", got.text(), expected.value.text());
  };
  if (status == Status::wrong) {
    verdict.reason = is_poison(got) ? "the output was left unwritten" : contrast();
  } else if (may_round_ && is_measured && got != expected.value &&
             relative_error.value_or(0) >= kNoCorrectDigit) {
    verdict.status = Status::inaccurate;
    verdict.reason = "no correct digit: " + contrast();
  } else if (status == Status::inaccurate && error > bound_for(expected)) {
    verdict.reason = fmt::format("off by {:.2g} where rounding explains {:.2g}: {}", capped(error),
                                 capped(bound_for(expected)), contrast());
  } else if (status == Status::inaccurate) {
    verdict.reason = contrast();
  }
  return verdict;
}

Verdict judge(const Problem& problem, const Source& x, const Expected& expected, Value got,
              const Rules& rules, double tolerance, NarrowType narrow) {
  const Standard standard(problem, problem.n(), rules, tolerance, narrow);
  Status status = standard.status_of(expected, got);
  if (status == Status::wrong && standard.allows_ties() &&
      standard.is_tie(x, expected.value, got)) {
    status = Status::ok;
  }
  return standard.verdict(
      status, expected, got,
      Standard::both_finite(expected.value, got)
          ? ratio_of(Standard::error_of(expected, got), Standard::truth_of(expected))
          : std::nullopt);
}

}  // namespace rb
