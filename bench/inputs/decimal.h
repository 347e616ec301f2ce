#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/type.h"

namespace rb {

// A number as written, with nothing rounded away: digits * 10^exponent.
struct Decimal {
  enum class Kind { finite, infinite, nan };

  Kind kind = Kind::finite;
  bool negative = false;
  std::string digits;  // no zero at either end, so none at all for zero
  std::int64_t exponent = 0;

  friend bool operator==(const Decimal&, const Decimal&) = default;
};

// `mark` is the decimal mark, '.' or ','. The other, a space or an apostrophe may group thousands.
std::optional<Decimal> parse_decimal(std::string_view text, char mark);

// Whether the text is a number under either decimal mark.
bool is_number(std::string_view text);

// Writes one element, rounded once. False if the number does not fit the type.
bool store_decimal(const Decimal& decimal, Type type, std::byte* out);

}  // namespace rb
