#pragma once

#include <array>
#include <cstdint>

#include "core/partial_format.h"
#include "core/value.h"

namespace rb::host {

__extension__ using Uint128 = unsigned __int128;

// A fixed-point number that holds any sum of 2^64 products of f64 values without rounding.
class LongAccumulator {
 public:
  // Whole words, down past the product of two smallest subnormals.
  static constexpr int kLeastExponent = 2 * -1088;

  // Adds or subtracts magnitude * 2^exponent, where kLeastExponent <= exponent < 2048 + 64.
  void add(bool negative, Uint128 magnitude, int exponent);
  // Infinities and NaN too.
  void add(double term);
  void add(const LongAccumulator& other);
  // The finite part of the number, as limbs among a partial's cells.
  void add(const Limbs& limbs, const std::int64_t* cells);
  void write(const Limbs& limbs, std::int64_t* cells) const;

  // The nearest f32 or f64, ties to even. A sum of zero is +0.
  [[nodiscard]] Value rounded(Type type) const;

  // The same for this number over both divisors, or for the root of that.
  [[nodiscard]] Value rounded_quotient(Type type, std::uint64_t divisor,
                                       std::uint64_t other_divisor, bool takes_root) const;

  [[nodiscard]] bool is_finite() const { return non_finite_ == 0; }
  [[nodiscard]] double non_finite() const { return non_finite_; }

  // count * squares - sum^2, where `sum` adds up f64 values. Both must be finite.
  static LongAccumulator spread(const LongAccumulator& sum, const LongAccumulator& squares,
                                std::uint64_t count);

  // Products are below 2^2048; 64 bits above that for their count, and as many to multiply by it.
  using Words = std::array<std::uint64_t, (2048 + 128 - kLeastExponent) / 64 + 3>;

 private:
  [[nodiscard]] bool is_negative() const;
  [[nodiscard]] Words magnitude() const;

  // One magnitude for each sign: a running total that crossed zero would borrow through every word.
  Words positive_{};
  Words negative_{};
  double non_finite_ = 0;  // IEEE addition has the rules for these terms
};

}  // namespace rb::host
