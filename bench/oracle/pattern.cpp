#include "oracle/pattern.h"

#include <cmath>

#include "inputs/computed.h"
#include "inputs/random.h"
#include "inputs/scalar.h"
#include "oracle/oracle.h"

namespace rb {
namespace {

// Comparisons get the winning infinity and not NaN, which fmin and fmax would drop.
std::uint64_t poison_bits(Op op, Type type) {
  const bool lowest = definition(op).of == Of::negated_value;
  const bool compares = definition(op).compares();
  if (!is_integer(type)) {
    const Format format = format_of(type);
    return compares ? format.infinity() | (lowest ? format.sign() : 0) : format.sign() - 1;
  }
  if (compares) {
    const std::uint64_t least = is_unsigned(type) ? 0 : 1ULL << (8 * info(type).bytes - 1);
    return lowest ? least : ~least;
  }
  if (definition(op).answer == Answer::all_bits) return 0;
  // No multiple of an odd number, or of its square, wraps to zero before the count does.
  return definition(op).answer == Answer::any_bits ? UINT64_MAX : 0x5bd1e9955bd1e995;
}

}  // namespace

bool Trial::accepts(Value got) const {
  // The sign of a zero total depends on the order of addition.
  return same_number(expected, got) ||
         (!is_integer(got.type) && std::fabs(got.to_double() - expected.to_double()) <= slack);
}

Value answer_for(Op op, const Sources& sources) {
  const auto bytes_of = [](const SourcePtr& array) {
    std::vector<std::byte> bytes(array ? array->size() * info(array->type()).bytes : 0);
    if (array) array->read(0, bytes);
    return bytes;
  };
  const auto oracle = make_oracle(op, sources.x->type());
  oracle->add(bytes_of(sources.x), bytes_of(sources.y));
  return oracle->finish().value;
}

SourcePtr constant(Type type, std::uint64_t size, double number) {
  if (number == 0)
    return std::make_shared<Source>(
        type, size, [](std::uint64_t, auto out) { std::ranges::fill(out, std::byte{0}); });
  return computed(type, size, by_index([=](std::uint64_t) { return number; }));
}

Patterns patterns_for(const Problem& problem, std::uint64_t seed, std::uint64_t spacing) {
  if (problem.n() == 0) {
    const auto nothing = source_from_bytes(problem.type, {});
    const Sources sources{nothing, info(problem.op).inputs() == 2 ? nothing : nullptr};
    return {[=] {
      return Pattern{sources, {{"an empty input", {}, answer_for(problem.op, sources)}}, 1};
    }};
  }
  const Definition& meaning = definition(problem.op);
  if (!meaning.adds() && meaning.answer != Answer::parity)
    return {std::bind_front(winner_pattern, problem, seed, spacing)};
  Patterns patterns = total_patterns(problem, seed);
  if (!is_integer(problem.type))
    patterns.emplace_back(std::bind_front(mantissa_pattern, problem, seed));
  return patterns;
}

void fill_with_poison(Op op, Type type, std::span<std::byte> out) {
  // Equal words would cancel in pairs under xor.
  const Random random(out.size(), kPatternStream);
  const auto fill = definition(op).answer == Answer::parity
                        ? by_index([=](std::uint64_t i) { return random(i) | 1; })
                        : by_index([bits = poison_bits(op, type)](std::uint64_t) { return bits; });
  computed(type, out.size() / info(type).bytes, fill)->read(0, out);
}

}  // namespace rb
