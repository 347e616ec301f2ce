#pragma once

#include <fmt/format.h>

#include <string>

#include "core/names.h"
#include "core/text.h"

namespace rb {

// Parsed here and not by CLI11, which follows the locale, wraps negatives and takes 010 as octal.
template <class Number>
Number number_from(const std::string& flag, const std::string& text, Number least, Number most) {
  const auto number = parse_number<Number>(text);
  if (number && *number >= least && *number <= most) return *number;
  throw UsageError(fmt::format("{} '{}': give a {}number from {} to {}", flag, text,
                               std::is_integral_v<Number> ? "whole " : "", least, most));
}

}  // namespace rb
