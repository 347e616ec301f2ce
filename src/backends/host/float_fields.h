#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace rb::host {

// A finite f32 or f64 has the magnitude mantissa() * 2^(shift() + kLeastExponent).
template <class Real>
class FloatFields {
  using Limits = std::numeric_limits<Real>;
  using Bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;
  static constexpr Bits kNonFinite = 2 * Limits::max_exponent - 1;

 public:
  static constexpr int kDigits = Limits::digits;
  static constexpr int kLeastExponent = Limits::min_exponent - kDigits;
  static constexpr int kLargestShift = kNonFinite - 2;

  explicit FloatFields(Real number) : bits_(std::bit_cast<Bits>(number)) {}

  [[nodiscard]] bool finite() const { return biased_exponent() != kNonFinite; }
  [[nodiscard]] bool negative() const { return bits_ != magnitude(); }
  // Subnormals share the shift of the smallest normal numbers.
  [[nodiscard]] Bits shift() const { return biased_exponent() - (biased_exponent() != 0 ? 1 : 0); }
  // What is left of the exponent field is the hidden bit.
  [[nodiscard]] Bits mantissa() const { return magnitude() - (shift() << (kDigits - 1)); }

 private:
  [[nodiscard]] Bits magnitude() const { return bits_ & (~Bits{0} >> 1); }
  [[nodiscard]] Bits biased_exponent() const { return magnitude() >> (kDigits - 1); }

  Bits bits_;
};

}  // namespace rb::host
