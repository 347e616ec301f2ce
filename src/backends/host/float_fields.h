#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace rb::host {

// The parts of an f32 or f64. A finite one has the magnitude mantissa() * 2^exponent().
template <class Real>
class FloatFields {
  using Limits = std::numeric_limits<Real>;

 public:
  using Bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;
  static constexpr int kDigits = Limits::digits;
  static constexpr int kLeastExponent = Limits::min_exponent - kDigits;
  static constexpr int kGreatestExponent = Limits::max_exponent - kDigits;
  static constexpr Bits kHeads = 4 * Limits::max_exponent;

  explicit FloatFields(Real number) : bits_(std::bit_cast<Bits>(number)) {}

  // The number with this head and no fraction: a power of two, a zero or an infinity.
  static Real of_head(Bits head) { return std::bit_cast<Real>(head << (kDigits - 1)); }

  // The sign and the exponent field.
  [[nodiscard]] Bits head() const { return bits_ >> (kDigits - 1); }
  [[nodiscard]] Bits fraction() const { return bits_ & (kHiddenBit - 1); }

  [[nodiscard]] bool negative() const { return head() >= kHeads / 2; }
  [[nodiscard]] bool finite() const { return field() != kHeads / 2 - 1; }
  [[nodiscard]] Bits mantissa() const { return fraction() | normal() * kHiddenBit; }
  [[nodiscard]] int exponent() const {
    return static_cast<int>(field() - normal()) + kLeastExponent;
  }

 private:
  static constexpr Bits kHiddenBit = Bits{1} << (kDigits - 1);

  [[nodiscard]] Bits field() const { return head() % (kHeads / 2); }
  [[nodiscard]] Bits normal() const { return field() != 0 ? 1 : 0; }

  Bits bits_;
};

}  // namespace rb::host
