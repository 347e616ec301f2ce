#include "inputs/decimal.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "core/text.h"
#include "inputs/scalar.h"

namespace rb {
namespace {

// Beyond every type's range, even with as many digits as a line can hold.
constexpr std::int64_t kLargestExponent = 1'000'000'000;

bool accept(std::string_view& text, std::string_view token) {
  if (!text.starts_with(token)) return false;
  text.remove_prefix(token.size());
  return true;
}

bool accept_sign(std::string_view& text) {
  if (accept(text, "-") || accept(text, "\u2212")) return true;
  accept(text, "+");
  return false;
}

std::string_view accept_digits(std::string_view& text) {
  const auto* end = std::ranges::find_if(text, [](char c) { return c < '0' || c > '9'; });
  const auto digits = text.substr(0, end - text.begin());
  text.remove_prefix(digits.size());
  return digits;
}

// The groups after the first, each of exactly three digits behind the same separator.
bool accept_groups(std::string_view& text, char mark, std::string& digits) {
  for (const std::string_view separator :
       {mark == '.' ? "," : ".", " ", "'", "\u00a0", "\u202f", "\u2019"}) {
    if (!text.starts_with(separator)) continue;
    while (accept(text, separator)) {
      const auto group = accept_digits(text);
      if (group.size() != 3) return false;
      digits += group;
    }
    break;
  }
  return true;
}

std::optional<Decimal> parse_word(std::string_view text, bool negative) {
  const auto word = lower(text);
  if (word == "nan") return Decimal{Decimal::Kind::nan};
  if (word != "inf" && word != "infinity" && word != "\u221e") return std::nullopt;
  return Decimal{Decimal::Kind::infinite, negative};
}

// One more than the power of ten of the first digit.
std::int64_t order_of(const Decimal& decimal) {
  return decimal.exponent + std::ssize(decimal.digits);
}

template <class Float>
Float nearest_magnitude(const Decimal& decimal) {
  const auto text = decimal.digits + 'e' + std::to_string(decimal.exponent);
  return parse_number<Float>(text).value_or(
      order_of(decimal) > 0 ? std::numeric_limits<Float>::infinity() : 0);
}

// The nearest double may lie just halfway between two 16-bit numbers where the text does not. Such
// a double ends in many zero bits: it is moved one step towards the text.
double clear_of_ties(const Decimal& decimal) {
  const auto nearest = nearest_magnitude<double>(decimal);
  const auto bits = std::bit_cast<std::uint64_t>(nearest);
  if ((bits & UINT32_MAX) != 0 || nearest < 0x1p-140 || nearest > 0x1p140) return nearest;
  const Decimal exact = *parse_decimal(fmt::format("{:.120e}", nearest), '.');
  if (exact.digits == decimal.digits) return nearest;
  const bool above =
      std::pair(order_of(decimal), decimal.digits) > std::pair(order_of(exact), exact.digits);
  return std::bit_cast<double>(above ? bits + 1 : bits - 1);
}

// Infinite if the type cannot hold it.
long double magnitude_for(const Decimal& decimal, Type type) {
  if (decimal.digits.empty()) return 0;
  if (is_integer(type)) {
    if (decimal.exponent < 0 || order_of(decimal) > 20) return HUGE_VALL;
    const auto whole =
        parse_number<std::uint64_t>(decimal.digits + std::string(decimal.exponent, '0'));
    return whole ? static_cast<long double>(*whole) : HUGE_VALL;
  }
  if (scalar_of(type) == Type::f32) return nearest_magnitude<float>(decimal);
  return scalar_of(type) == Type::f64 ? nearest_magnitude<double>(decimal) : clear_of_ties(decimal);
}

}  // namespace

std::optional<Decimal> parse_decimal(std::string_view text, char mark) {
  Decimal decimal{.negative = accept_sign(text)};
  const auto whole = accept_digits(text);
  if (whole.empty() && !text.starts_with(mark)) return parse_word(text, decimal.negative);
  decimal.digits = whole;
  const bool may_group = !whole.empty() && whole.size() <= 3 && whole[0] != '0';
  if (may_group && !text.starts_with(mark) && !accept_groups(text, mark, decimal.digits)) {
    return std::nullopt;
  }
  const bool grouped = decimal.digits.size() > whole.size();
  if (accept(text, {&mark, 1})) {
    const auto fraction = accept_digits(text);
    decimal.digits += fraction;
    decimal.exponent = -std::ssize(fraction);
  }
  if (decimal.digits.empty()) return std::nullopt;
  if (!grouped && text.find_first_of("eEdD") == 0) {  // Fortran writes D
    text.remove_prefix(1);
    const bool negative = accept_sign(text);
    const auto digits = accept_digits(text);
    if (digits.empty()) return std::nullopt;
    const auto power =
        std::min(parse_number<std::int64_t>(digits).value_or(kLargestExponent), kLargestExponent);
    decimal.exponent += negative ? -power : power;
  }
  if (!text.empty()) return std::nullopt;

  const auto kept = decimal.digits.find_last_not_of('0') + 1;
  decimal.exponent =
      kept == 0 ? 0 : decimal.exponent + static_cast<std::int64_t>(decimal.digits.size() - kept);
  decimal.digits.erase(kept).erase(0, decimal.digits.find_first_not_of('0'));
  return decimal;
}

bool is_number(std::string_view text) {
  return parse_decimal(text, '.') || parse_decimal(text, ',');
}

bool store_decimal(const Decimal& decimal, Type type, std::byte* out) {
  long double magnitude = decimal.kind == Decimal::Kind::nan ? NAN : HUGE_VALL;
  if (decimal.kind == Decimal::Kind::finite) {
    magnitude = magnitude_for(decimal, type);
    if (std::isinf(magnitude)) return false;
  }
  return store_number({decimal.negative ? -magnitude : magnitude, 0}, type, out);
}

}  // namespace rb
