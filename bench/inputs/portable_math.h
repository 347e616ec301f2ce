// Functions for generated data, good to 1e-9. The C library's last bits differ from one machine to
// the next.
#pragma once

#include <bit>
#include <cstdint>
#include <numbers>

#include "inputs/scalar.h"

namespace rb {

inline constexpr std::uint64_t kBitsOfOne = std::bit_cast<std::uint64_t>(1.0);
inline constexpr std::uint64_t kFractionBits = (std::uint64_t{1} << 52) - 1;

inline double from_one_to_two(std::uint64_t fraction) {
  return std::bit_cast<double>(kBitsOfOne | fraction);
}

inline double logarithm(double x) {
  constexpr auto kRootHalf = std::bit_cast<std::uint64_t>(std::numbers::sqrt2 / 2);
  const std::uint64_t shifted = std::bit_cast<std::uint64_t>(x) + (kBitsOfOne - kRootHalf);
  const auto near_one = std::bit_cast<double>((shifted & kFractionBits) + kRootHalf);
  const double s = (near_one - 1) / (near_one + 1);
  double series = 0;
  for (int k = 11; k > 0; k -= 2) series = series * (s * s) + 2.0 / k;
  return small_to_double((shifted >> 52) - 1023) * std::numbers::ln2 + s * series;
}

inline double exponential(double x) {  // from 0 to 64
  double series = 1;
  for (int k = 12; k > 0; --k) series = 1 + series * (x * (0x1p-7 / k));
  for (int k = 0; k < 7; ++k) series *= series;
  return series;
}

inline double sine(double angle) {  // within a quarter turn of zero
  double series = 1;
  for (int k = 13; k > 1; k -= 2) series = 1 - series * (angle * angle * (1.0 / (k * (k - 1))));
  return angle * series;
}

}  // namespace rb
