#pragma once

#include <bit>
#include <cstdint>

#include "inputs/portable_math.h"

namespace rb {

// The fraction bits of a double that a number of `digits` significant bits may set.
constexpr std::uint64_t fraction_mask(int digits) {
  return kFractionBits & ~(kFractionBits >> (digits - 1));
}

// Numbers of either sign that a type holds exactly, with exponents spread evenly over a range.
struct Spread {
  int digits;
  int lowest;
  int highest;

  double operator()(std::uint64_t bits) const {
    // The exponent is drawn from 16 bits, five of which are also the last of an f64's fraction.
    const std::uint64_t choice = ((bits >> 52) & 0x7ff) << 5 | (bits & 31);
    const std::uint64_t above = choice * static_cast<std::uint32_t>(highest - lowest + 1) >> 16;
    const std::uint64_t kept = std::uint64_t{1} << 63 | fraction_mask(digits);
    return std::bit_cast<double>((bits & kept) | (above + 1023 + lowest) << 52);
  }
};

}  // namespace rb
