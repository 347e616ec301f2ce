#include "inputs/generator.h"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "inputs/cancelling.h"
#include "inputs/computed.h"
#include "inputs/portable_math.h"
#include "inputs/random.h"
#include "inputs/scalar.h"
#include "inputs/spread.h"

namespace rb {
namespace {

// The Box-Muller transform of the two halves of `bits`.
double normal(std::uint64_t bits) {
  const auto unit = [](std::uint64_t half) { return (small_to_double(half) + 0.5) * 0x1p-32; };
  return std::sqrt(-2 * logarithm(unit(bits >> 32))) *
         sine((unit(bits & 0xffffffff) - 0.5) * std::numbers::pi);
}

// Leaves room for the total of 2^36 terms. Squares in a norm get none: it must cope with them.
Spread wide_spread(const Problem& problem) {
  const Format format = format_of(problem.type);
  if (problem.type == Type::f16) return {format.digits(), -14, 15};
  const Operator& op = info(problem.op);
  const int factors =
      (multiplies(op.term) || op.family == Family::variance) && !op.takes_root() ? 2 : 1;
  return {format.digits(), (27 - format.bias()) / factors, (format.bias() - 37) / factors};
}

// Element i is 1 + step * i, with no imaginary part.
SourcePtr progression(const Problem& problem, std::uint64_t step) {
  const auto integer = [=](std::uint64_t i) { return 1 + (i & -step); };
  if (is_integer(problem.type)) return computed(problem.type, problem.n(), by_index(integer));
  const std::uint64_t pair = scalars_in(problem.type) - 1;
  return computed(problem.type, problem.n(), by_index([=](std::uint64_t i) {
                    return small_to_double(integer(i >> pair) & ((i & pair) - 1));
                  }));
}

SourcePtr generate_array(Distribution distribution, const Problem& problem, std::uint64_t seed,
                         const SourcePtr& offsets, bool second) {
  const Random random(seed, second ? 1 : 0);
  const auto drawn = [&](auto from_bits) {
    return computed(problem.type, problem.n(),
                    by_index([=](std::uint64_t i) { return from_bits(random(i)); }));
  };
  switch (distribution) {
    case Distribution::uniform: {
      if (is_integer(problem.type)) return computed(problem.type, problem.n(), by_index(random));
      const auto mask = fraction_mask(format_of(problem.type).digits() + 1);
      return drawn([mask](std::uint64_t bits) { return from_one_to_two(bits & mask) - 1; });
    }
    case Distribution::normal:
      return drawn([](std::uint64_t bits) { return normal(bits); });
    case Distribution::wide:
      return drawn(wide_spread(problem));
    case Distribution::cancel:
      return computed(problem.type, problem.n(), cancelling(problem, offsets, random, second));
    default:
      return progression(problem, distribution == Distribution::sequence ? 1 : 0);
  }
}

std::uint64_t longest_sequence(Type type) {
  if (type == Type::f16) return 65504;
  if (type == Type::i32) return INT32_MAX;
  return type == Type::u32 ? UINT32_MAX : UINT64_MAX;
}

}  // namespace

std::optional<std::string> why_not_generated(Distribution distribution, const Problem& problem) {
  if (distribution == Distribution::uniform || distribution == Distribution::ones) {
    return std::nullopt;
  }
  if (distribution == Distribution::sequence) {
    if (problem.n() <= longest_sequence(problem.type)) return std::nullopt;
    return fmt::format("{} cannot hold a sequence beyond {}", info(problem.type).name,
                       longest_sequence(problem.type));
  }
  if (is_integer(problem.type)) {
    return fmt::format("{} data needs a floating-point type", info(distribution).name);
  }
  if (distribution != Distribution::cancel) return std::nullopt;
  const Op op = info(problem.op).nan_form_of.value_or(problem.op);
  if (op != Op::sum && op != Op::dot && op != Op::mean) {
    return fmt::format("nothing cancels in {}: cancel data is for sum, dot and mean",
                       info(problem.op).name);
  }
  if (problem.length() < 3) return "cancel data needs at least 3 elements for each output";
  return std::nullopt;
}

Sources generate(Distribution distribution, const Problem& problem, std::uint64_t seed,
                 const SourcePtr& offsets) {
  const auto array = [&](bool second) {
    return generate_array(distribution, problem, seed, offsets, second);
  };
  return {array(false), info(problem.op).inputs() == 2 ? array(true) : nullptr, offsets};
}

}  // namespace rb
