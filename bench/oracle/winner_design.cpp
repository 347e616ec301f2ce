#include "oracle/winner_design.h"

#include <algorithm>

#include "inputs/scalar.h"
#include "oracle/definition.h"

namespace rb {
namespace {

// Makes the bits of scalars from a sign and a magnitude. As bits, `middle` is 2.0 in every float
// format, and magnitudes within `band` of it are far from zero, subnormals and the extremes.
struct Scale {
  explicit Scale(Type type)
      : type(type),
        top(std::uint64_t{1} << (8 * info(scalar_of(type)).bytes - 1)),
        middle(top / 2),
        band(top / 8) {}

  [[nodiscard]] std::uint64_t bits(bool negative, std::uint64_t magnitude) const {
    if (!is_integer(type)) return negative ? magnitude | top : magnitude;
    return (negative ? -magnitude : magnitude) ^ (is_unsigned(type) ? top : 0);
  }

  // An odd magnitude inside the band, different in each of eight trials.
  [[nodiscard]] std::uint64_t step(std::uint64_t word, std::uint64_t trial) const {
    return (word & (band / 2 - 16)) + 2 * trial + 3;
  }

  Type type;
  std::uint64_t top;
  std::uint64_t middle;
  std::uint64_t band;
};

// The field would lose to a zero, as would every other winner: all is negative for max, so a wrong
// identity shows. The remaining winners have the opposite sign, which tests the order across zero.
// Contenders, and rungs, are `unit` apart as bits.
Design signed_design(const Scale& scale, Random random, bool highest, std::uint64_t unit) {
  const std::uint64_t edge = scale.bits(highest, scale.middle + (highest ? 1 : 0));
  // Setting low bits moves a float, or a positive integer, away from zero.
  const std::uint64_t base = is_integer(scale.type) && highest ? edge + 1 - scale.band : edge;
  return {by_index([=](std::uint64_t i) { return base | (random(i) & (scale.band - 1)); }),
          [=](std::uint64_t word, std::uint64_t trial) -> Contenders {
            const bool crosses = trial % 2 == 1;
            const std::uint64_t magnitude = scale.middle - scale.step(word, trial);
            return {
                {scale.bits(highest != crosses, magnitude)},
                {scale.bits(highest != crosses, crosses ? magnitude - unit : magnitude + unit)}};
          },
          [=](std::uint64_t k) -> Scalars {
            return {scale.bits(highest, scale.middle - (1 + k) * unit)};
          }};
}

// A complex runner-up has the larger modulus and the larger part, but the smaller |re| + |im|.
Design magnitude_design(const Scale& scale, Random random) {
  const std::uint64_t varied = scale.top | (scale.band - 1);
  return {
      by_index([=](std::uint64_t i) { return (scale.middle - scale.band) | (random(i) & varied); }),
      [=](std::uint64_t word, std::uint64_t trial) -> Contenders {
        const bool negative = trial % 2 == 0;
        if (!is_complex(scale.type)) {
          const std::uint64_t magnitude = scale.middle + scale.step(word, trial);
          return {{scale.bits(negative, magnitude)}, {scale.bits(!negative, magnitude - 1)}};
        }
        const std::uint64_t doubling = std::uint64_t{1} << format_of(scale.type).fraction_bits;
        const std::uint64_t part = scale.middle + (trial + 1) * doubling;
        Scalars runner_up{};
        runner_up.at(trial / 2 % 2) = part + doubling / 2;
        return {{scale.bits(negative, part), scale.bits(!negative, part)}, runner_up};
      },
      [=](std::uint64_t k) {
        // A complex loser's two parts add up to less than twice the middle.
        const std::uint64_t least =
            scale.middle + (std::uint64_t{1} << format_of(scale.type).fraction_bits);
        Scalars rung{};
        rung.at(k / 2 % scalars_in(scale.type)) = scale.bits(k % 2 == 0, least + k);
        return rung;
      }};
}

// For `or`: the field never sets the odd bits. The winner sets all the even bits and an odd one,
// and the runner-up another. For `and`, the complement of all that.
Design bitwise_design(const Scale& scale, Random random, bool complement) {
  constexpr std::uint64_t kEven = 0x5555555555555555;
  const std::uint64_t flip = complement ? UINT64_MAX : 0;
  return {by_index([=](std::uint64_t i) { return (random(i) & kEven) ^ flip; }),
          [=](std::uint64_t /*word*/, std::uint64_t trial) -> Contenders {
            return {{(kEven | scale.top >> (2 * trial)) ^ flip}, {(2ULL << (2 * trial)) ^ flip}};
          },
          [=](std::uint64_t k) -> Scalars { return {(kEven | 2ULL << (2 * k)) ^ flip}; }};
}

}  // namespace

Design design_for(const Problem& problem, Random random, NarrowType narrow) {
  const Scale scale(problem.type);
  if (definition(problem.op).of == Of::magnitude) return magnitude_design(scale, random);
  if (!definition(problem.op).compares()) {
    return bitwise_design(scale, random, definition(problem.op).answer == Answer::all_bits);
  }
  // They must still differ once they are rounded to a narrow type.
  const int lost = narrow ? format_of(problem.type).digits() - format_of(*narrow).digits() : 0;
  return signed_design(scale, random, definition(problem.op).of == Of::value,
                       1UL << std::max(lost, 0));
}

}  // namespace rb
