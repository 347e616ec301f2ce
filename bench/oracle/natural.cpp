#include "oracle/natural.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace rb {

static_assert(std::numeric_limits<long double>::digits >= 64);
static_assert(std::numeric_limits<long double>::max_exponent > 70 * 64);

void Natural::add_at(std::size_t limb, std::uint64_t amount) {
  for (; amount != 0; ++limb) {
    limbs_[limb] += amount;
    amount = limbs_[limb] < amount ? 1 : 0;
  }
}

void Natural::add(Uint128 amount, unsigned shift) {
  for (std::size_t limb = shift / 64; amount != 0; ++limb, amount >>= 64) {
    const Uint128 shifted = Uint128{static_cast<std::uint64_t>(amount)} << (shift % 64);
    add_at(limb, static_cast<std::uint64_t>(shifted));
    add_at(limb + 1, static_cast<std::uint64_t>(shifted >> 64));
  }
}

Natural& Natural::operator+=(const Natural& other) {
  for (std::size_t limb = 0; limb < limbs_.size(); ++limb) add_at(limb, other.limbs_[limb]);
  return *this;
}

Natural& Natural::operator-=(const Natural& other) {
  Uint128 borrow = 0;
  for (std::size_t limb = 0; limb < limbs_.size(); ++limb) {
    const Uint128 difference = Uint128{limbs_[limb]} - other.limbs_[limb] - borrow;
    limbs_[limb] = static_cast<std::uint64_t>(difference);
    borrow = difference >> 127;
  }
  return *this;
}

bool Natural::operator<(const Natural& other) const {
  return std::lexicographical_compare(limbs_.rbegin(), limbs_.rend(), other.limbs_.rbegin(),
                                      other.limbs_.rend());
}

int Natural::width() const {
  for (int limb = static_cast<int>(limbs_.size()) - 1; limb >= 0; --limb) {
    if (limbs_[limb] != 0) return 64 * (limb + 1) - std::countl_zero(limbs_[limb]);
  }
  return 0;
}

// 128 bits. Those at negative positions are zero.
Uint128 Natural::bits_from(int lowest) const {
  if (lowest < 0) return bits_from(0) << -lowest;
  const int limb = lowest / 64;
  const int shift = lowest % 64;
  const Uint128 upper = Uint128{limbs_[limb + 2]} << 64 | limbs_[limb + 1];
  return upper << (64 - shift) | limbs_[limb] >> shift;
}

bool Natural::any_below(int bit) const {
  if (bit <= 0) return false;
  return limbs_[bit / 64] % (std::uint64_t{1} << (bit % 64)) != 0 ||
         std::any_of(limbs_.begin(), limbs_.begin() + bit / 64,
                     [](auto limb) { return limb != 0; });
}

long double Natural::rounded_to_odd() const {
  const int lowest = width() - 64;
  const auto top = static_cast<std::uint64_t>(bits_from(lowest));
  return std::ldexp(static_cast<long double>(top | (any_below(lowest) ? 1 : 0)), lowest);
}

long double Natural::root_rounded_to_odd() const {
  const int lowest = (width() - 125) & ~1;
  const Uint128 top = bits_from(lowest);
  auto root = static_cast<std::uint64_t>(std::sqrt(static_cast<long double>(top))) + 2;
  while (Uint128{root} * root > top) --root;
  const bool inexact = Uint128{root} * root != top || any_below(lowest);
  return std::ldexp(static_cast<long double>(root | (inexact ? 1 : 0)), lowest / 2);
}

}  // namespace rb
