#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "inputs/scalar.h"
#include "oracle/natural.h"
#include "oracle/verdict.h"

namespace rb {

// What one strategy's answers to one problem are held to. It is quick enough for every output.
class Standard {
 public:
  // No output has more than `longest` elements.
  Standard(const Problem& problem, std::uint64_t longest, const Rules& rules, double tolerance,
           NarrowType narrow);

  // Tied indices aside, and the rule that an answer needs a correct digit.
  [[nodiscard]] Status status_of(const Expected& expected, Value got) const {
    if (got.bits == expected.value.bits) return Status::ok;
    if (may_round_ && both_finite(expected.value, got)) {
      const bool is_near = error_of(expected, got) <= bound_for(expected);
      return is_near && !(never_negative_ && real(got) < 0) ? Status::ok : Status::inaccurate;
    }
    if (same_number(got, expected.value)) return has_one_nan_ ? Status::wrong : Status::ok;
    if (is_poison(got)) return Status::wrong;
    if (narrow_ && is_extreme_ && got == rounded_to(*narrow_, expected.value)) return Status::ok;
    if (rules_.nan_undefined && expected.has_nan) return Status::ok;
    if (may_round_) return Status::inaccurate;
    const bool are_zeros = got.to_double() == 0 && expected.value.to_double() == 0;
    return are_zeros && rules_.zeros_unordered && is_extreme_ ? Status::ok : Status::wrong;
  }

  // Whether another index than the true one may pass. `x` is that output's elements.
  [[nodiscard]] bool allows_ties() const { return allows_ties_; }
  [[nodiscard]] bool is_tie(const Source& x, Value expected, Value got) const;

  // An answer's errors, and the reason for its status. `relative_error` replaces its own.
  [[nodiscard]] Verdict verdict(Status status, const Expected& expected, Value got,
                                std::optional<double> relative_error) const;

  static double real(Value value) {
    return value.type == Type::f32 ? value.as<float>() : value.as<double>();
  }
  // False for integers.
  static bool both_finite(Value a, Value b) {
    return (a.type == Type::f32 || a.type == Type::f64) && std::isfinite(real(a)) &&
           std::isfinite(real(b));
  }

  // These three are for finite numbers.
  static long double truth_of(const Expected& expected) {
    return real(expected.value) + expected.residual;
  }
  static long double error_of(const Expected& expected, Value got) {
    return std::fabs(static_cast<long double>(real(got)) - real(expected.value) -
                     expected.residual);
  }
  // An error in units of the distance between neighbouring numbers around the true result.
  [[nodiscard]] long double in_ulps(long double error, const Expected& expected) const {
    const bool was_raised = std::fabs(truth_of(expected)) < std::fabs(real(expected.value));
    const std::uint64_t below = (expected.value.bits & (format_.sign() - 1)) - (was_raised ? 1 : 0);
    const int exponent = std::max(static_cast<int>(below >> format_.fraction_bits), 1);
    return error * power_of_two(format_.fraction_bits + format_.bias() - exponent);
  }

 private:
  [[nodiscard]] long double bound_for(const Expected& expected) const {
    return per_magnitude_ * expected.magnitude + underflow_ +
           (narrow_ ? ulp_in(*narrow_, real(expected.value)) : 0);
  }

  Op op_;
  Rules rules_;
  Format format_;  // of the result
  NarrowType narrow_;
  bool may_round_;
  bool has_one_nan_;
  bool never_negative_;
  bool is_extreme_;
  bool allows_ties_;
  long double per_magnitude_;
  long double underflow_;
};

// Empty where only the truth is zero.
std::optional<double> ratio_of(long double error, long double truth);

}  // namespace rb
