#include "jit/expression.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <vector>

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

class Parser {
 public:
  Parser(std::string_view text, const Lookup& lookup) : rest_(text), lookup_(lookup) {}

  std::optional<Number> whole() {
    const Number value = conditional();
    if (failed_ || !trim(rest_).empty()) return std::nullopt;
    return value;
  }

 private:
  static constexpr int kDeepest = 100;

  Number fail() {
    failed_ = true;
    rest_ = {};
    return 0;
  }

  bool take(std::string_view symbol) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(symbol.size());
    return true;
  }

  Number conditional() {
    const Number condition = binary(1);
    if (!take("?")) return condition;
    const Number if_true = nested(&Parser::conditional);
    if (!take(":")) return fail();
    const Number if_false = nested(&Parser::conditional);
    return condition != 0 ? if_true : if_false;
  }

  Number binary(int lowest_precedence) {
    Number left = operand();
    for (;;) {
      const auto op = std::ranges::find_if(kBinaries, [&](const Binary& candidate) {
        return candidate.precedence >= lowest_precedence && take(candidate.symbol);
      });
      if (op == kBinaries.end()) return left;
      const Number right = binary(op->precedence + 1);
      if (right <= 0 && (op->symbol == "/" || op->symbol == "%")) return fail();
      left = op->apply(left, right);
    }
  }

  Number operand() {
    if (take("!")) return nested(&Parser::operand) == 0 ? 1 : 0;
    if (take("-")) return Number(0 - Unsigned(nested(&Parser::operand)));
    if (take("(")) {
      const Number value = nested(&Parser::conditional);
      return take(")") ? value : fail();
    }
    const std::string word(rest_.substr(0, word_length(rest_)));
    if (word.empty()) return fail();
    rest_.remove_prefix(word.size());
    if (take("(")) return call(word);
    const bool is_literal = std::isdigit(static_cast<unsigned char>(word[0])) != 0;
    const auto value = is_literal ? parse_number<Number>(word) : lookup_(word);
    return value ? *value : fail();
  }

  Number call(const std::string& function) {
    std::vector<Number> args;
    do {
      args.push_back(nested(&Parser::conditional));
    } while (take(","));
    if (!take(")")) return fail();
    const Number a = args.front();
    const Number b = args.back();
    if (args.size() == 2) {
      if (function == "min") return std::min(a, b);
      if (function == "max") return std::max(a, b);
      if (function == "ceil_div" && b > 0) return a / b + (a % b > 0 ? 1 : 0);
    } else if (args.size() == 1 && a >= 0) {
      if (function == "log2") return Number(std::bit_width(Unsigned(a))) - 1;
      if (function == "power_of_two_above") return Number(std::bit_ceil(Unsigned(a)));
    }
    return fail();
  }

  Number nested(Number (Parser::*rule)()) {
    if (++depth_ > kDeepest) return fail();
    const Number value = (this->*rule)();
    --depth_;
    return value;
  }

  std::string_view rest_;
  const Lookup& lookup_;
  bool failed_ = false;
  int depth_ = 0;
};

}  // namespace

std::optional<Number> evaluate(std::string_view expression, const Lookup& lookup) {
  return Parser(expression, lookup).whole();
}

}  // namespace rb
