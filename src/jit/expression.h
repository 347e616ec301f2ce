#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace rb {

// An integer for the problem at hand, and the C expression that gives it for any other.
struct Formula {
  static constexpr int kAtom = 7;

  Formula(std::int64_t constant = 0) : value(constant), text(std::to_string(constant)) {}
  Formula(std::int64_t now, std::string expression, int loosest = kAtom)
      : value(now), text(std::move(expression)), precedence(loosest), is_constant(false) {}

  std::int64_t value;
  std::string text;
  int precedence = kAtom;  // of its outermost operator
  bool is_constant = true;
};

// In brackets, if an operator of this precedence would otherwise take a part of it.
std::string operand_text(const Formula& operand, int precedence);

using Lookup = std::function<std::optional<Formula>(const std::string& name)>;

// An integer expression in C's syntax: arithmetic, comparisons, logic and ?:, with the functions
// min, max, ceil_div, log2 and power_of_two_above (the smallest that is not below). Its constant
// parts are worked out. Empty if it is anything else, divides by zero, or uses a name that
// `lookup` does not know.
std::optional<Formula> evaluate(std::string_view expression, const Lookup& lookup);

}  // namespace rb
