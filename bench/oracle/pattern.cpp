#include "oracle/pattern.h"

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

Value answer_for(Op op, Type type, std::span<const std::byte> elements) {
  const auto oracle = make_oracle(op, type);
  oracle->add(elements, {});
  return oracle->finish().value;
}

std::vector<Pattern> patterns_for(const Problem& problem, std::uint64_t seed) {
  if (problem.n() == 0) {
    const auto nothing = source_from_bytes(problem.type, {});
    return {{{nothing, info(problem.op).inputs() == 2 ? nothing : nullptr},
             {{"an empty input", {}, answer_for(problem.op, problem.type, {})}}}};
  }
  const Definition& meaning = definition(problem.op);
  const bool totals = meaning.adds() || meaning.answer == Answer::parity;
  return {totals ? total_pattern(problem, seed) : winner_pattern(problem, seed)};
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
