#include "backends/host/long_accumulator.h"

#include <algorithm>
#include <bit>
#include <cmath>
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

template <class Real>
Real nearest_difference(const Words& positive, const Words& negative) {
  const bool below_zero = std::lexicographical_compare(positive.rbegin(), positive.rend(),
                                                       negative.rbegin(), negative.rend());
  return below_zero ? -nearest<Real>(difference(negative, positive))
                    : nearest<Real>(difference(positive, negative));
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

Value LongAccumulator::rounded(Type type) const {
  const bool finite = std::isfinite(non_finite_);
  // One NaN for all, so that the bits do not depend on the order of the terms.
  const double special =
      std::isnan(non_finite_) ? std::numeric_limits<double>::quiet_NaN() : non_finite_;
  if (type == Type::f64) {
    return Value::of(type, finite ? nearest_difference<double>(positive_, negative_) : special);
  }
  return Value::of(
      type, finite ? nearest_difference<float>(positive_, negative_) : static_cast<float>(special));
}

}  // namespace rb::host
