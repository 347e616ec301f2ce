#include "jit/expression.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>

#include "core/text.h"
#include "jit/source_text.h"

namespace rb {
namespace {

using Number = std::int64_t;
using Unsigned = std::uint64_t;  // so that overflow wraps

struct Binary {
  std::string_view symbol;
  int precedence;
  Number (*apply)(Number, Number);
};

// A symbol comes before any that is its prefix.
constexpr auto kBinaries = std::to_array<Binary>({
    {"||", 1, [](Number a, Number b) -> Number { return a != 0 || b != 0; }},
    {"&&", 2, [](Number a, Number b) -> Number { return a != 0 && b != 0; }},
    {"==", 3, [](Number a, Number b) -> Number { return a == b; }},
    {"!=", 3, [](Number a, Number b) -> Number { return a != b; }},
    {"<=", 4, [](Number a, Number b) -> Number { return a <= b; }},
    {">=", 4, [](Number a, Number b) -> Number { return a >= b; }},
    {"<", 4, [](Number a, Number b) -> Number { return a < b; }},
    {">", 4, [](Number a, Number b) -> Number { return a > b; }},
    {"+", 5, [](Number a, Number b) { return Number(Unsigned(a) + Unsigned(b)); }},
    {"-", 5, [](Number a, Number b) { return Number(Unsigned(a) - Unsigned(b)); }},
    {"*", 6, [](Number a, Number b) { return Number(Unsigned(a) * Unsigned(b)); }},
    {"/", 6, [](Number a, Number b) { return a / b; }},
    {"%", 6, [](Number a, Number b) { return a % b; }},
});

Formula derived(Number value, bool is_constant, std::string text, int precedence) {
  return is_constant ? Formula(value) : Formula(value, std::move(text), precedence);
}

class Parser {
 public:
  Parser(std::string_view text, const Lookup& lookup) : rest_(text), lookup_(lookup) {}

  std::optional<Formula> whole() {
    Formula formula = conditional();
    if (failed_ || !trim(rest_).empty()) return std::nullopt;
    return formula;
  }

 private:
  static constexpr int kDeepest = 100;

  Formula fail() {
    failed_ = true;
    rest_ = {};
    return {};
  }

  bool take(std::string_view symbol) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(symbol.size());
    return true;
  }

  Formula conditional() {
    Formula condition = binary(1);
    if (!take("?")) return condition;
    const Formula if_true = nested(&Parser::conditional);
    if (!take(":")) return fail();
    const Formula if_false = nested(&Parser::conditional);
    const Formula& chosen = condition.value != 0 ? if_true : if_false;
    if (condition.is_constant) return chosen;
    return {chosen.value, operand_text(condition, 1) + " ? " + if_true.text + " : " + if_false.text,
            0};
  }

  Formula binary(int lowest_precedence) {
    Formula left = operand();
    for (;;) {
      const auto op = std::ranges::find_if(kBinaries, [&](const Binary& candidate) {
        return candidate.precedence >= lowest_precedence && take(candidate.symbol);
      });
      if (op == kBinaries.end()) return left;
      const Formula right = binary(op->precedence + 1);
      if (right.value <= 0 && (op->symbol == "/" || op->symbol == "%")) return fail();
      left = derived(op->apply(left.value, right.value), left.is_constant && right.is_constant,
                     fmt::format("{} {} {}", operand_text(left, op->precedence), op->symbol,
                                 operand_text(right, op->precedence + 1)),
                     op->precedence);
    }
  }

  Formula operand() {
    if (const bool is_not = take("!"); is_not || take("-")) {
      const Formula inner = nested(&Parser::operand);
      return derived(is_not ? Number{inner.value == 0} : Number(0 - Unsigned(inner.value)),
                     inner.is_constant, (is_not ? "!" : "-") + operand_text(inner, Formula::kAtom),
                     Formula::kAtom - 1);
    }
    if (take("(")) {
      const Formula inner = nested(&Parser::conditional);
      return take(")") ? inner : fail();
    }
    const std::string word(rest_.substr(0, word_length(rest_)));
    if (word.empty()) return fail();
    rest_.remove_prefix(word.size());
    if (take("(")) return call(word);
    const bool is_literal = std::isdigit(static_cast<unsigned char>(word[0])) != 0;
    const auto found = is_literal ? parse_number<Number>(word) : lookup_(word);
    return found ? *found : fail();
  }

  Formula call(const std::string& function) {
    const Formula first = nested(&Parser::conditional);
    const bool takes_two = take(",");
    const Formula last = takes_two ? nested(&Parser::conditional) : first;
    const Number a = first.value;
    const Number b = last.value;
    std::optional<Number> value;
    if (takes_two) {
      if (function == "min") value = std::min(a, b);
      if (function == "max") value = std::max(a, b);
      if (function == "ceil_div" && b > 0) value = a / b + (a % b > 0 ? 1 : 0);
    } else if (a >= 0) {
      if (function == "log2") value = Number(std::bit_width(Unsigned(a))) - 1;
      if (function == "power_of_two_above") value = Number(std::bit_ceil(Unsigned(a)));
    }
    if (!value || !take(")")) return fail();
    return derived(*value, first.is_constant && last.is_constant,
                   fmt::format("{}({}{})", function, first.text, takes_two ? ", " + last.text : ""),
                   Formula::kAtom);
  }

  Formula nested(Formula (Parser::*rule)()) {
    if (++depth_ > kDeepest) return fail();
    Formula formula = (this->*rule)();
    --depth_;
    return formula;
  }

  std::string_view rest_;
  const Lookup& lookup_;
  bool failed_ = false;
  int depth_ = 0;
};

}  // namespace

std::string operand_text(const Formula& operand, int precedence) {
  return operand.precedence < precedence ? "(" + operand.text + ")" : operand.text;
}

std::optional<Formula> evaluate(std::string_view expression, const Lookup& lookup) {
  return Parser(expression, lookup).whole();
}

}  // namespace rb
