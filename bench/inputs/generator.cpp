#include "inputs/generator.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "inputs/computed.h"
#include "inputs/random.h"
#include "inputs/scalar.h"

namespace rb {
namespace {

constexpr std::uint64_t kOne = std::bit_cast<std::uint64_t>(1.0);
constexpr std::uint64_t kFraction = (std::uint64_t{1} << 52) - 1;

// The fraction bits of a double that a number of `digits` significant bits may set.
constexpr std::uint64_t fraction_mask(int digits) {
  return kFraction & ~(kFraction >> (digits - 1));
}

double from_one_to_two(std::uint64_t fraction) { return std::bit_cast<double>(kOne | fraction); }

// These two are good to 1e-9. The C library's last bits differ from one machine to the next.
double logarithm(double x) {
  constexpr auto kRootHalf = std::bit_cast<std::uint64_t>(std::numbers::sqrt2 / 2);
  const std::uint64_t shifted = std::bit_cast<std::uint64_t>(x) + (kOne - kRootHalf);
  const auto near_one = std::bit_cast<double>((shifted & kFraction) + kRootHalf);
  const double s = (near_one - 1) / (near_one + 1);
  double series = 0;
  for (int k = 11; k > 0; k -= 2) series = series * (s * s) + 2.0 / k;
  return small_to_double((shifted >> 52) - 1023) * std::numbers::ln2 + s * series;
}

double sine(double angle) {  // within a quarter turn of zero
  double series = 1;
  for (int k = 13; k > 1; k -= 2) series = 1 - series * (angle * angle * (1.0 / (k * (k - 1))));
  return angle * series;
}

// The Box-Muller transform of the two halves of `bits`.
double normal(std::uint64_t bits) {
  const auto unit = [](std::uint64_t half) { return (small_to_double(half) + 0.5) * 0x1p-32; };
  return std::sqrt(-2 * logarithm(unit(bits >> 32))) *
         sine((unit(bits & 0xffffffff) - 0.5) * std::numbers::pi);
}

// Numbers of either sign that a type holds exactly, with exponents spread evenly over a range.
struct Spread {
  int digits;
  int lowest;
  int highest;

  double operator()(std::uint64_t bits) const {
    // The exponent is drawn from 16 bits, five of which are also the last of an f64's fraction.
    const std::uint64_t choice = ((bits >> 52) & 0x7ff) << 5 | (bits & 31);
    const std::uint64_t above = choice * static_cast<std::uint32_t>(highest - lowest + 1) >> 16;
    const std::uint64_t kept = std::uint64_t{1} << 63 | fraction_mask(digits);
    return std::bit_cast<double>((bits & kept) | (above + 1023 + lowest) << 52);
  }
};

// Leaves room for the total of 2^36 terms. Squares in a norm get none: it must cope with them.
Spread wide_spread(const Problem& problem) {
  const Format format = format_of(problem.type);
  if (problem.type == Type::f16) return {format.digits(), -14, 15};
  const int factors =
      info(problem.op).family == Family::additive && multiplies(info(problem.op).term) ? 2 : 1;
  return {format.digits(), (27 - format.bias()) / factors, (format.bias() - 37) / factors};
}

// Half of the scalars, then a small remainder, then the first half again, rotated so that no
// regular order of addition meets a term and its opposite together.
struct Mirror {
  Filler<double> half;
  std::uint64_t size;
  double remainder;
  double sign;

  void operator()(std::uint64_t first, std::span<double> block) const {
    const std::uint64_t count = (size - 1) / 2;
    while (!block.empty()) {
      auto run = block.first(1);
      if (first < count) {
        run = block.first(std::min(block.size(), count - first));
        half(first, run);
      } else if (first >= size - count) {
        const std::uint64_t twin = (first - (size - count) + (count / 3 | 1)) % count;
        run = block.first(std::min(block.size(), count - twin));
        half(twin, run);
        for (double& number : run) number *= sign;
      } else {
        run[0] = first == count ? remainder : 0;
      }
      first += run.size();
      block = block.subspan(run.size());
    }
  }
};

// Every 16th term is at least 2^15, which bounds the sum of magnitudes from below. The remainder,
// which is the true result, is at most 2^-40 of that bound: f16's range just allows that.
Filler<double> cancelling_terms(const Problem& problem, Random random) {
  const int digits = format_of(problem.type).digits();
  const Spread any{digits, problem.type == Type::f16 ? -14 : -24, 15};
  const Spread large{digits, 15, 15};
  const auto large_terms = 2 * std::bit_floor(ceil_div((problem.n() - 1) / 2, 16));
  const auto term = [=](std::uint64_t i) {
    return i % 16 == 0 ? large(random(i)) : any(random(i));
  };
  return Mirror{by_index(term), problem.n(), 0.7 * 0x1p-25 * static_cast<double>(large_terms), -1};
}

Filler<double> cancelling_weights(const Problem& problem, Random random) {
  const auto mask = fraction_mask(format_of(problem.type).digits());
  const auto weight = [=](std::uint64_t i) { return from_one_to_two(random(i) & mask); };
  return Mirror{by_index(weight), problem.n(), 1, 1};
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
                         bool second) {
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
      return computed(problem.type, problem.n(),
                      (second ? cancelling_weights : cancelling_terms)(problem, random));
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
  if (problem.op != Op::sum && problem.op != Op::dot) {
    return fmt::format("nothing cancels in {}: cancel data is for sum and dot",
                       info(problem.op).name);
  }
  if (problem.n() < 3) return "cancel data needs at least 3 elements";
  return std::nullopt;
}

Sources generate(Distribution distribution, const Problem& problem, std::uint64_t seed) {
  return {
      generate_array(distribution, problem, seed, false),
      info(problem.op).inputs() == 2 ? generate_array(distribution, problem, seed, true) : nullptr};
}

}  // namespace rb
