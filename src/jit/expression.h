#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace rb {

using Lookup = std::function<std::optional<std::int64_t>(const std::string& name)>;

// The value of an integer expression in C's syntax: arithmetic, comparisons, logic and ?:, with the
// functions min, max, ceil_div, log2 and power_of_two_above (the smallest that is not below).
// Empty if it is anything else, divides by zero, or uses a name that `lookup` does not know.
std::optional<std::int64_t> evaluate(std::string_view expression, const Lookup& lookup);

}  // namespace rb
