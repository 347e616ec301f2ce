#pragma once

#include <array>
#include <cstdint>

namespace rb {

using Uint128 = __uint128_t;

// A whole number large enough for 2^64 products of two f64, in units of the least such product.
class Natural {
 public:
  // Adds amount * 2^shift.
  void add(Uint128 amount, unsigned shift);
  Natural& operator+=(const Natural& other);
  // `other` must not be larger.
  Natural& operator-=(const Natural& other);
  bool operator<(const Natural& other) const;

  // These two keep 63 or 64 bits, and set the last if anything is left over. Rounding the result
  // to f32 or f64 then gives what rounding the true number would.
  [[nodiscard]] long double rounded_to_odd() const;
  [[nodiscard]] long double root_rounded_to_odd() const;

 private:
  void add_at(std::size_t limb, std::uint64_t amount);
  [[nodiscard]] int width() const;
  [[nodiscard]] Uint128 bits_from(int lowest) const;
  [[nodiscard]] bool any_below(int bit) const;

  std::array<std::uint64_t, 70> limbs_{};
};

}  // namespace rb
