#include "backends/host/long_accumulator.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <span>

#include "backends/host/float_fields.h"

namespace rb::host {
namespace {

using Words = LongAccumulator::Words;

void add_words(Words& total, std::size_t at, std::span<const std::uint64_t> words) {
  Uint128 carry = 0;
  for (const std::uint64_t word : words) {
    carry += Uint128{total[at]} + word;
    total[at++] = static_cast<std::uint64_t>(carry);
    carry >>= 64;
  }
  if (carry == 0) return;
  while (++total[at] == 0) ++at;
}

Words difference(const Words& larger, const Words& smaller) {
  Words result;
  bool borrow = false;
  for (std::size_t i = 0; i < result.size(); ++i) {
    const Uint128 word = Uint128{larger[i]} - smaller[i] - (borrow ? 1 : 0);
    result[i] = static_cast<std::uint64_t>(word);
    borrow = (word >> 64) != 0;
  }
  return result;
}

bool is_nonzero(std::uint64_t word) { return word != 0; }

int bit_length(const Words& words) {
  const auto top = std::find_if(words.rbegin(), words.rend(), is_nonzero);
  if (top == words.rend()) return 0;
  return static_cast<int>(words.rend() - top) * 64 - std::countl_zero(*top);
}

std::uint64_t bits_from(const Words& words, int bit) {
  const Uint128 pair = Uint128{words[bit / 64 + 1]} << 64 | words[bit / 64];
  return static_cast<std::uint64_t>(pair >> bit % 64);
}

bool any_below(const Words& words, int bit) {
  return (words[bit / 64] & ((std::uint64_t{1} << bit % 64) - 1)) != 0 ||
         std::any_of(words.begin(), words.begin() + bit / 64, is_nonzero);
}

template <class Real>
Real nearest(const Words& magnitude) {
  using Fields = FloatFields<Real>;
  const int last = std::max(bit_length(magnitude) - Fields::kDigits,
                            Fields::kLeastExponent - LongAccumulator::kLeastExponent);
  std::uint64_t kept = bits_from(magnitude, last);
  const bool half = (bits_from(magnitude, last - 1) & 1) != 0;
  if (half && (kept % 2 == 1 || any_below(magnitude, last - 1))) ++kept;
  // Neither step rounds: the result is representable, or it overflows.
  return std::ldexp(static_cast<Real>(kept), last + LongAccumulator::kLeastExponent);
}

// The leading bits of a positive number: it is (bits + f) * 2^exponent, where f lies from 0 to 1.
struct Leading {
  Uint128 bits;
  int exponent;
  bool is_inexact;  // f is not 0
};

// Has an even exponent and from 125 to 126 bits, which leaves its root 63.
Leading leading_quotient(const Words& dividend, std::array<std::uint64_t, 2> divisors) {
  // The top 256 bits or more. Both divisors together take at most 128 of them.
  constexpr int kWords = 5;
  const int lowest = (bit_length(dividend) - 1) / 64 + 1 - kWords;
  bool is_inexact = lowest > 0 && any_below(dividend, 64 * lowest);
  Words quotient{};
  for (int k = std::max(0, -lowest); k < kWords; ++k) quotient[k] = dividend[lowest + k];
  for (const std::uint64_t divisor : divisors) {
    Uint128 rest = 0;
    for (int k = kWords; k-- > 0;) {
      rest = rest << 64 | quotient[k];
      quotient[k] = static_cast<std::uint64_t>(rest / divisor);
      rest -= Uint128{quotient[k]} * divisor;
    }
    is_inexact |= rest != 0;
  }
  const int dropped = (bit_length(quotient) - 125) & ~1;
  return {Uint128{bits_from(quotient, dropped + 64)} << 64 | bits_from(quotient, dropped),
          LongAccumulator::kLeastExponent + 64 * lowest + dropped,
          is_inexact || any_below(quotient, dropped)};
}

Leading root_of(const Leading& square) {
  auto root = static_cast<std::uint64_t>(std::sqrt(static_cast<long double>(square.bits)));
  while (Uint128{root} * root > square.bits) --root;
  while (Uint128{root + 1} * (root + 1) <= square.bits) ++root;
  return {root, square.exponent / 2, square.is_inexact || Uint128{root} * root != square.bits};
}

// Keeps 62 or 63 bits, the last of which is set if any that follows is. Rounding that to an f64 or
// an f32 gives what rounding the number itself would.
long double rounded_to_odd(const Leading& number) {
  static_assert(std::numeric_limits<long double>::digits >= 64);
  const int dropped = number.bits >> 64 == 0 ? 0 : 63;
  const auto kept = static_cast<std::uint64_t>(number.bits >> dropped);
  const bool is_inexact = number.is_inexact || Uint128{kept} << dropped != number.bits;
  return std::ldexp(static_cast<long double>(kept | (is_inexact ? 1 : 0)),
                    number.exponent + dropped);
}

}  // namespace

void LongAccumulator::add(bool negative, Uint128 magnitude, int exponent) {
  const int bit = exponent - kLeastExponent;
  const Uint128 low = Uint128{static_cast<std::uint64_t>(magnitude)} << bit % 64;
  const Uint128 high = ((magnitude >> 64) << bit % 64) | (low >> 64);
  const std::array words = {static_cast<std::uint64_t>(low), static_cast<std::uint64_t>(high),
                            static_cast<std::uint64_t>(high >> 64)};
  add_words(negative ? negative_ : positive_, bit / 64, words);
}

void LongAccumulator::add(double term) {
  const FloatFields<double> fields(term);
  if (!fields.finite()) {
    non_finite_ += term;
  } else if (term != 0) {
    add(fields.negative(), fields.mantissa(), fields.exponent());
  }
}

void LongAccumulator::add(const LongAccumulator& other) {
  add_words(positive_, 0, other.positive_);
  add_words(negative_, 0, other.negative_);
  non_finite_ += other.non_finite_;
}

void LongAccumulator::add(const Limbs& limbs, const std::int64_t* cells) {
  int exponent = 32 * limbs.first;
  for (const std::int64_t limb : std::span(cells + limbs.at, limbs.count)) {
    if (limb != 0) add(limb < 0, std::abs(limb), exponent);
    exponent += 32;
  }
}

void LongAccumulator::write(const Limbs& limbs, std::int64_t* cells) const {
  std::size_t half = limbs.first - kLeastExponent / 32;
  const auto digit_of = [&](const Words& words) -> std::int64_t {
    return static_cast<std::uint32_t>(words[half / 2] >> half % 2 * 32);
  };
  std::int64_t limb = 0;
  for (std::size_t cell = limbs.at; cell < limbs.end(); ++cell, ++half) {
    limb = (limb >> 32) + digit_of(positive_) - digit_of(negative_);
    cells[cell] = cell + 1 < limbs.end() ? static_cast<std::uint32_t>(limb) : limb;
  }
}

bool LongAccumulator::is_negative() const {
  return std::lexicographical_compare(positive_.rbegin(), positive_.rend(), negative_.rbegin(),
                                      negative_.rend());
}

Words LongAccumulator::magnitude() const {
  return is_negative() ? difference(negative_, positive_) : difference(positive_, negative_);
}

Value LongAccumulator::rounded(Type type) const {
  // One NaN for all, so that the bits do not depend on the order of the terms.
  if (std::isnan(non_finite_))
    return Value::rounded(type, std::numeric_limits<double>::quiet_NaN());
  if (!is_finite()) return Value::rounded(type, non_finite_);
  const bool negative = is_negative();
  const Words words =
      negative ? difference(negative_, positive_) : difference(positive_, negative_);
  const double size = type == Type::f64 ? nearest<double>(words) : nearest<float>(words);
  return Value::rounded(type, negative ? -size : size);
}

Value LongAccumulator::rounded_quotient(Type type, std::uint64_t divisor,
                                        std::uint64_t other_divisor, bool takes_root) const {
  if (!is_finite() || positive_ == negative_) return rounded(type);
  const Leading quotient = leading_quotient(magnitude(), {divisor, other_divisor});
  const long double size = rounded_to_odd(takes_root ? root_of(quotient) : quotient);
  return Value::rounded(type, is_negative() ? -size : size);
}

LongAccumulator LongAccumulator::spread(const LongAccumulator& sum, const LongAccumulator& squares,
                                        std::uint64_t count) {
  LongAccumulator result;
  const Words square_words = squares.magnitude();
  for (int bit = 0, end = bit_length(square_words); bit < end; bit += 64) {
    const std::uint64_t word = square_words[bit / 64];
    if (word != 0) result.add(false, Uint128{word} * count, kLeastExponent + bit);
  }
  // No bit of the sum lies below the root of the accumulator's last.
  constexpr int kFirst = -kLeastExponent / 2;
  const Words sum_words = sum.magnitude();
  const int end = bit_length(sum_words);
  for (int left = kFirst; left < end; left += 64) {
    const Uint128 factor = bits_from(sum_words, left);
    for (int right = kFirst; factor != 0 && right < end; right += 64) {
      const Uint128 product = factor * bits_from(sum_words, right);
      if (product != 0) result.add(true, product, 2 * kLeastExponent + left + right);
    }
  }
  return result;
}

}  // namespace rb::host
