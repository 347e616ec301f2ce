#pragma once

#include <array>
#include <cstdint>

#include "core/value.h"

namespace rb::host {

__extension__ using Uint128 = unsigned __int128;

// A fixed-point number that holds any sum of 2^64 products of f64 values without rounding.
class LongAccumulator {
 public:
  // The last bit of the product of two smallest subnormals.
  static constexpr int kLeastExponent = 2 * -1074;

  // Adds or subtracts magnitude * 2^exponent, where kLeastExponent <= exponent < 2048.
  void add(bool negative, Uint128 magnitude, int exponent);
  // Infinities and NaN too.
  void add(double term);
  void add(const LongAccumulator& other);

  // The nearest f32 or f64, ties to even. A sum of zero is +0.
  [[nodiscard]] Value rounded(Type type) const;

  // Products are below 2^2048; 64 bits above that for their count, and one word to spare.
  using Words = std::array<std::uint64_t, (2048 + 64 - kLeastExponent) / 64 + 2>;

 private:
  // One magnitude for each sign: a running total that crossed zero would borrow through every word.
  Words positive_{};
  Words negative_{};
  double non_finite_ = 0;  // IEEE addition has the rules for these terms
};

}  // namespace rb::host
