#include "oracle/verdict.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "inputs/scalar.h"

namespace rb {
namespace {

constexpr double kNoCorrectDigit = 0.1;

// The distance between neighbouring numbers of a type, around `number`.
long double ulp_at(long double number, Type type) {
  const Format format = format_of(type);
  const int least = 1 - format.bias();
  const int exponent = number == 0 ? least : std::max(std::ilogb(number), least);
  return std::ldexp(1.0L, exponent - format.fraction_bits);
}

// An error can be too large for a double, and a result file holds no infinity.
double capped(long double error) {
  return static_cast<double>(std::min<long double>(error, std::numeric_limits<double>::max()));
}

bool both_finite(Value a, Value b) {
  return std::isfinite(a.to_double()) && std::isfinite(b.to_double());
}

bool both_zero(Value a, Value b) { return a.to_double() == 0 && b.to_double() == 0; }

std::string contrast(Value got, Value expected) {
  return fmt::format("got {}, expected {}", got.text(), expected.text());
}

// Two elements tie if swapping them does not move the winner.
bool is_tie(const Problem& problem, const Source& x, Value expected, Value got) {
  const std::uint64_t base = definition(problem.op).first_index;
  if (got.bits - base >= problem.n()) return false;
  const auto winner_of = [&](Value first, Value second) {
    const auto oracle = make_oracle(problem.op, problem.type);
    std::vector<std::byte> element(info(problem.type).bytes);
    for (const Value index : {first, second}) {
      x.read(index.bits - base, element);
      oracle->add(element, {});
    }
    return oracle->finish().value;
  };
  return winner_of(expected, got) == winner_of(got, expected);
}

bool is_waived(const Problem& problem, const Source& x, Value expected, Value got,
               const Rules& rules) {
  const Definition& meaning = definition(problem.op);
  if (meaning.answer == Answer::winner) return rules.zeros_unordered && both_zero(expected, got);
  return meaning.is_index() && rules.any_tied_index && is_tie(problem, x, expected, got);
}

long double absolute_error(const Expected& expected, Value got) {
  return std::fabs(static_cast<long double>(got.to_double()) - expected.value.to_double() -
                   expected.residual);
}

Verdict measure(const Expected& expected, Value got) {
  Verdict verdict;
  if (is_integer(got.type) || !both_finite(expected.value, got)) return verdict;
  const long double truth = std::fabs(expected.value.to_double() + expected.residual);
  const long double error = absolute_error(expected, got);
  if (truth != 0 || error == 0) {
    verdict.ulp_error = capped(error / ulp_at(truth, got.type));
    verdict.relative_error = error == 0 ? 0 : capped(error / truth);
  }
  return verdict;
}

std::optional<std::string> why_inaccurate(const Problem& problem, const Expected& expected,
                                          Value got, const Verdict& errors, double tolerance) {
  if (!both_finite(expected.value, got)) return contrast(got, expected.value);
  if (errors.relative_error.value_or(0) >= kNoCorrectDigit) {
    return "no correct digit: " + contrast(got, expected.value);
  }
  const long double error = absolute_error(expected, got);
  const long double bound = tolerance * ulp_at(1, got.type) * expected.magnitude +
                            static_cast<long double>(problem.n()) * ulp_at(0, got.type);
  if (error <= bound) return std::nullopt;
  return fmt::format("off by {:.2g} where rounding explains {:.2g}: {}", capped(error),
                     capped(bound), contrast(got, expected.value));
}

}  // namespace

Verdict judge(const Problem& problem, const Source& x, const Expected& expected, Value got,
              const Rules& rules, double tolerance) {
  if (same_number(got, expected.value)) return measure(expected, got);
  if (is_poison(got)) return {Status::wrong, "the output was left unwritten"};
  if (rules.nan_undefined && expected.has_nan) return {};

  Verdict verdict = measure(expected, got);
  const Answer kind = definition(problem.op).answer;
  const bool may_round =
      kind == Answer::root_of_total ||
      (kind == Answer::total && !is_integer(got.type) && !rules.correctly_rounded);
  if (may_round) {
    if (const auto reason = why_inaccurate(problem, expected, got, verdict, tolerance)) {
      verdict.status = Status::inaccurate;
      verdict.reason = *reason;
    }
  } else if (!is_waived(problem, x, expected.value, got, rules)) {
    verdict.status = Status::wrong;
    verdict.reason = contrast(got, expected.value);
  }
  return verdict;
}

}  // namespace rb
