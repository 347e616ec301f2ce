#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>

namespace rb {

using Uint128 = __uint128_t;

// Enough for 2^112 products of two f64, in units of the least such product.
inline constexpr int kMostLimbs = 70;

static_assert(std::numeric_limits<long double>::digits >= 64);
static_assert(std::numeric_limits<long double>::max_exponent > kMostLimbs * 64);

// For an exponent within 2560 of zero. ldexp() would take longer than all else for a short output.
inline long double power_of_two(int exponent) {
  constexpr int kSteps = 5;
  static constexpr auto kCoarse = [] {
    std::array<long double, 2 * kSteps + 1> powers{};
    powers[kSteps] = 1;
    for (int k = 1; k <= kSteps; ++k) {
      powers[kSteps + k] = powers[kSteps + k - 1] * 0x1p512L;
      powers[kSteps - k] = powers[kSteps - k + 1] * 0x1p-512L;
    }
    return powers;
  }();
  const auto fine = [](std::uint64_t near) { return std::bit_cast<double>((1023 + near) << 52); };
  if (std::abs(exponent) < 1000) return fine(exponent);
  return kCoarse[kSteps + (exponent >> 9)] * fine(exponent & 511);
}

// A whole number of 64-bit limbs. Every result must fit.
template <int kLimbs>
class Natural {
 public:
  explicit Natural(std::uint64_t number = 0) : limbs_{number} {}

  // Adds amount * 2^shift.
  void add(Uint128 amount, unsigned shift) {
    if constexpr (kLimbs == 1) {
      limbs_[0] += static_cast<std::uint64_t>(amount) << (shift % 64);
    } else if constexpr (kLimbs == 2) {
      const Uint128 sum = (Uint128{limbs_[1]} << 64 | limbs_[0]) + (amount << (shift % 128));
      limbs_ = {static_cast<std::uint64_t>(sum), static_cast<std::uint64_t>(sum >> 64)};
    } else {
      add_across_limbs(amount, shift);
    }
  }

  Natural& operator+=(const Natural& other) {
    Uint128 sum = 0;
    for (int limb = 0; limb < kLimbs; ++limb, sum >>= 64) {
      sum += Uint128{limbs_[limb]} + other.limbs_[limb];
      limbs_[limb] = static_cast<std::uint64_t>(sum);
    }
    return *this;
  }

  // Leaves the distance between the two, and tells whether `other` was the larger.
  bool subtract(const Natural& other) {
    Uint128 borrow = 0;
    for (int limb = 0; limb < kLimbs; ++limb) {
      const Uint128 difference = Uint128{limbs_[limb]} - other.limbs_[limb] - borrow;
      limbs_[limb] = static_cast<std::uint64_t>(difference);
      borrow = difference >> 127;
    }
    const auto flip = -static_cast<std::uint64_t>(borrow);
    Uint128 sum = borrow;
    for (int limb = 0; limb < kLimbs; ++limb, sum >>= 64) {
      sum += limbs_[limb] ^ flip;
      limbs_[limb] = static_cast<std::uint64_t>(sum);
    }
    return borrow != 0;
  }

  Natural operator*(const Natural& other) const {
    Natural product;
    for (int i = 0; i < kLimbs; ++i) {
      if (!kIsShort && limbs_[i] == 0) continue;
      Uint128 sum = 0;
      for (int j = 0; i + j < kLimbs; ++j, sum >>= 64) {
        sum += Uint128{limbs_[i]} * other.limbs_[j] + product.limbs_[i + j];
        product.limbs_[i + j] = static_cast<std::uint64_t>(sum);
      }
    }
    return product;
  }

  // These three take the number times 2^unit. They keep 63 or 64 bits, and set the last if anything
  // is left over. Rounding the result to f32 or f64 then gives what rounding the true number would.
  [[nodiscard]] long double rounded_to_odd(int unit) const {
    if (kLimbs == 1) return limbs_[0] * power_of_two(unit);
    const int lowest = width() - 64;
    return (bits_from(lowest) | (any_below(lowest) ? 1 : 0)) * power_of_two(lowest + unit);
  }

  // `unit` must be even.
  [[nodiscard]] long double root_rounded_to_odd(int unit) const {
    const int lowest = (width() - 125) & ~1;
    const std::uint64_t high = bits_from(lowest + 64);
    const std::uint64_t low = bits_from(lowest);
    const Uint128 top = Uint128{high} << 64 | low;
    auto root = static_cast<std::uint64_t>(std::sqrt(high * 0x1p64L + low)) + 2;
    while (Uint128{root} * root > top) --root;
    const bool inexact = Uint128{root} * root != top || any_below(lowest);
    return (root | (inexact ? 1 : 0)) * power_of_two((lowest + unit) / 2);
  }

  // Divided by two counts below 2^56; with `root`, the root of that.
  [[nodiscard]] long double quotient_rounded_to_odd(int unit, std::uint64_t one,
                                                    std::uint64_t other, bool root) const {
    const bool are_small = (one | other) >> 30 == 0;
    if (root || !are_small) {
      auto [top, lowest] = leading<4>();
      top.divide_to_odd(are_small ? one * other : one);
      if (!are_small) top.divide_to_odd(other);
      return root ? top.root_rounded_to_odd(unit + lowest) : top.rounded_to_odd(unit + lowest);
    }
    auto [top, lowest] = leading<2>();
    top.divide_to_odd(one * other);
    return top.rounded_to_odd(unit + lowest);
  }

 private:
  template <int>
  friend class Natural;

  // It is quicker to work through all of so few limbs than to branch.
  static constexpr bool kIsShort = kLimbs <= 4;

  void add_across_limbs(Uint128 amount, unsigned shift) {
    const unsigned first = shift / 64;
    const Uint128 low = amount << (shift % 64);
    const std::array<std::uint64_t, 4> words = {
        static_cast<std::uint64_t>(low), static_cast<std::uint64_t>(low >> 64),
        static_cast<std::uint64_t>(amount >> 65) >> (63 - shift % 64), 0};
    Uint128 sum = 0;
    for (unsigned limb = kIsShort ? 0 : first; limb < kLimbs; ++limb, sum >>= 64) {
      if (!kIsShort && limb > first + 2 && sum == 0) break;
      sum += Uint128{limbs_[limb]} + words[std::min(limb - first, 3U)];
      limbs_[limb] = static_cast<std::uint64_t>(sum);
    }
  }

  // All but one or two of the bits that kSome limbs hold, and the even place of the lowest. That
  // one is set if any below it is.
  template <int kSome>
  [[nodiscard]] std::pair<Natural<kSome>, int> leading() const {
    const int lowest = (width() - (64 * kSome - 2)) & ~1;
    Natural<kSome> top;
    for (int limb = 0; limb < kSome; ++limb) top.limbs_[limb] = bits_from(lowest + 64 * limb);
    top.limbs_[0] |= any_below(lowest) ? 1 : 0;
    return {top, lowest};
  }

  // Sets the last bit if there is a remainder. That bit must lie below those that are kept.
  void divide_to_odd(std::uint64_t divisor) {
    std::uint64_t rest = 0;
    for (int limb = kLimbs - 1; limb >= 0; --limb) {
      const std::uint64_t word = limbs_[limb];
      limbs_[limb] = static_cast<std::uint64_t>((Uint128{rest} << 64 | word) / divisor);
      rest = word - limbs_[limb] * divisor;
    }
    limbs_[0] |= rest != 0 ? 1 : 0;
  }

  [[nodiscard]] int width() const {
    for (int limb = kLimbs - 1; limb >= 0; --limb) {
      if (limbs_[limb] != 0) return 64 * (limb + 1) - std::countl_zero(limbs_[limb]);
    }
    return 0;
  }

  // 64 bits. Those beyond either end are zero.
  [[nodiscard]] std::uint64_t bits_from(int lowest) const {
    const auto word = [&](int limb) { return limb >= 0 && limb < kLimbs ? limbs_[limb] : 0; };
    const Uint128 pair = Uint128{word((lowest >> 6) + 1)} << 64 | word(lowest >> 6);
    return static_cast<std::uint64_t>(pair >> (lowest & 63));
  }

  [[nodiscard]] bool any_below(int bit) const {
    for (; bit > 0; bit -= 64) {
      if (bits_from(bit - 64) != 0) return true;
    }
    return false;
  }

  std::array<std::uint64_t, kLimbs> limbs_;
};

}  // namespace rb
