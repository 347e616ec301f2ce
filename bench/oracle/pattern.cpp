#include "oracle/pattern.h"

#include <cmath>
#include <utility>

#include "inputs/computed.h"
#include "inputs/random.h"
#include "inputs/scalar.h"
#include "oracle/markers.h"
#include "oracle/verdict.h"

namespace rb {
namespace {

// Comparisons get the winning infinity and not NaN, which fmin and fmax would drop, as a nan form
// must.
std::uint64_t poison_bits(Op op, Type type) {
  const bool lowest = definition(op).of == Of::negated_value;
  const bool compares = definition(op).compares();
  if (!is_integer(type)) {
    const Format format = format_of(type);
    if (!compares && !definition(op).skips_nan) return format.sign() - 1;
    return format.infinity() | (lowest ? format.sign() : 0);
  }
  if (compares) {
    const std::uint64_t least = is_unsigned(type) ? 0 : 1ULL << (8 * info(type).bytes - 1);
    return lowest ? least : ~least;
  }
  if (definition(op).answer == Answer::all_bits) return 0;
  // No multiple of an odd number, or of its square, wraps to zero before the count does.
  return definition(op).answer == Answer::any_bits ? UINT64_MAX : 0x5bd1e9955bd1e995;
}

// Rounding keeps the order, so a winner in a narrow type is the true one, rounded.
Pattern with_answers_in(NarrowType narrow, Pattern pattern) {
  if (!narrow) return pattern;
  for (Trial& trial : pattern.trials) trial.expected = rounded_to(*narrow, trial.expected);
  return pattern;
}

Patterns patterns_without_gaps(const Problem& problem, std::uint64_t seed, std::uint64_t spacing,
                               NarrowType narrow) {
  const Definition& meaning = definition(problem.op);
  if (meaning.is_statistic() || (narrow && meaning.adds()))
    return marker_patterns(problem, seed, narrow);
  if (!meaning.adds() && meaning.answer != Answer::parity)
    return {
        [=] { return with_answers_in(narrow, winner_pattern(problem, seed, spacing, narrow)); }};
  Patterns patterns = total_patterns(problem, seed);
  if (!is_integer(problem.type))
    patterns.emplace_back(std::bind_front(mantissa_pattern, problem, seed));
  return patterns;
}

Pattern gap_pattern(const Problem& problem, std::uint64_t seed, NarrowType narrow,
                    const Pattern& solid) {
  const Sources sources{with_gaps(solid.sources.x, seed)};
  const Value expected = answer_for(problem.op, sources, problem.ddof);
  const Slack slack =
      definition(problem.op).is_statistic() ? marker_slack(problem.op, narrow) : Slack{};
  return with_answers_in(
      narrow, {sources, {{"numbers with NaN among them", {}, expected, slack.around(expected)}}});
}

}  // namespace

bool is_within(Value got, Value expected, double slack) {
  if (is_poison(got)) return got == expected;  // it is a NaN, but not that of an empty mean
  // The sign of a zero total depends on the order of addition.
  const bool is_finite_float = !is_integer(got.type) && std::isfinite(expected.to_double());
  return (is_finite_float && std::fabs(got.to_double() - expected.to_double()) <= slack) ||
         same_number(expected, got);
}

Value answer_for(Op op, const Sources& sources, std::uint64_t ddof) {
  constexpr std::uint64_t kPiece = 1 << 20;
  const Type type = sources.x->type();
  const auto oracle = make_oracle(op, type, ddof);
  std::vector<std::byte> x;
  std::vector<std::byte> y;
  for (std::uint64_t first = 0; first < sources.x->size(); first += kPiece) {
    x.resize(std::min(kPiece, sources.x->size() - first) * info(type).bytes);
    y.resize(sources.y ? x.size() : 0);
    sources.x->read(first, x);
    if (sources.y) sources.y->read(first, y);
    oracle->add(x, y);
  }
  return oracle->finish().value;
}

SourcePtr with_gaps(SourcePtr array, std::uint64_t seed) {
  const Type type = array->type();
  const std::uint64_t size = array->size();
  const Random random(seed, kPatternStream + 4);
  return std::make_shared<Source>(
      type, size, [=, array = std::move(array)](std::uint64_t first, std::span<std::byte> out) {
        array->read(first, out);
        const std::size_t bytes = info(type).bytes;
        for_each_chunk(out.size() / bytes, [&](std::size_t begin, std::size_t end) {
          for (auto i = begin; i < end; ++i) {
            if (random(first + i) % 8 == 0) std::fill_n(&out[i * bytes], bytes, std::byte{0xff});
          }
        });
      });
}

SourcePtr constant(Type type, std::uint64_t size, double number) {
  if (number == 0)
    return std::make_shared<Source>(
        type, size, [](std::uint64_t, auto out) { std::ranges::fill(out, std::byte{0}); });
  return computed(type, size, by_index([=](std::uint64_t) { return number; }));
}

Patterns patterns_for(const Problem& problem, std::uint64_t seed, std::uint64_t spacing,
                      NarrowType narrow) {
  if (problem.n() == 0) {
    const auto nothing = source_from_bytes(problem.type, {});
    const Sources sources{nothing, info(problem.op).inputs() == 2 ? nothing : nullptr};
    return {[=] {
      return Pattern{sources, {{"an empty input", {}, answer_for(problem.op, sources)}}, 1};
    }};
  }
  Patterns patterns = patterns_without_gaps(problem, seed, spacing, narrow);
  if (definition(problem.op).skips_nan)
    patterns.emplace_back(
        [=, first = patterns.front()] { return gap_pattern(problem, seed, narrow, first()); });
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
