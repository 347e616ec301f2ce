#pragma once

#include <cmath>

namespace rb::host {

// Adds `term` to `sum` and returns what the rounding lost (Knuth's TwoSum).
inline double two_sum(double& sum, double term) {
  const double before = sum;
  sum += term;
  const double taken = sum - before;
  return (before - (sum - taken)) + (term - taken);
}

// The number high + low.
struct DoubleDouble {
  double high = 0;
  double low = 0;

  void add(DoubleDouble other) { low += two_sum(high, other.high) + other.low; }

  // Past an overflow the error term is NaN, and means nothing.
  [[nodiscard]] double rounded() const { return std::isfinite(low) ? high + low : high; }
};

}  // namespace rb::host
