// Patterns of whole numbers, for operators to which every element contributes. Integer types wrap,
// so any numbers will do; floats get a range in which no partial total is rounded.

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cmath>

#include "inputs/computed.h"
#include "inputs/random.h"
#include "inputs/scalar.h"
#include "oracle/pattern.h"

namespace rb {
namespace {

using Integers = Filler<std::uint64_t>;  // in two's complement

constexpr int kWidestBits = 50;  // within the reach of small_to_double
constexpr int kLeastSureBits = 8;
constexpr std::uint64_t kDenseHead = 64;
constexpr std::uint64_t kDenseTail = 4096;
// A norm's total is kept this many bits short, so that its least term is worth 32 ULP of the root.
constexpr int kNormMargin = 7;

int ceil_log2(std::uint64_t number) { return 64 - std::countl_zero(number - 1); }

// Magnitudes run from 1 to 2^bits.
struct Draw {
  Random random;
  int bits;
  bool powers_of_two = false;  // 1, 2 and 4, which a norm can scale by one another exactly

  std::uint64_t operator()(std::uint64_t index) const { return from(random(index)); }

  [[nodiscard]] std::uint64_t from(std::uint64_t word) const {
    const std::uint64_t drawn = 1 + (word & ((std::uint64_t{1} << bits) - 1));
    const std::uint64_t magnitude = powers_of_two && drawn == 3 ? 2 : drawn;
    const std::uint64_t negative = -(word >> 63);
    return (magnitude ^ negative) - negative;
  }
};

// Zeros, but for both ends and one marker somewhere in each window of 2^window_bits scalars.
struct Sparse {
  Draw draw;
  std::uint64_t size;
  int window_bits;

  void operator()(std::uint64_t first, std::span<std::uint64_t> block) const {
    const std::uint64_t end = first + block.size();
    std::ranges::fill(block, 0);
    for (auto window = first >> window_bits; window << window_bits < end; ++window) {
      const std::uint64_t word = draw.random(size + window);
      const auto at = (window << window_bits) + (word >> 8) % (std::uint64_t{1} << window_bits);
      if (at >= first && at < end) block[at - first] = draw.from(word);
    }
    for (auto i = first; i < std::min(end, kDenseHead); ++i) block[i - first] = draw(i);
    for (auto i = std::max(first, size - kDenseTail); i < end; ++i) block[i - first] = draw(i);
  }
};

int storable_bits(Type type) { return std::min(format_of(type).digits(), kWidestBits); }

// For sum and dot: no term exceeds 2^result. While n allows, even the sum of magnitudes is exact.
// Beyond, terms are at most 2^digits / (8 sqrt n), and by Hoeffding's inequality a partial total
// chosen without looking at the signs is inexact with a probability below 1e-13.
int signed_term_bits(const Problem& problem) {
  const int digits = format_of(problem.result_type()).digits();
  const int sure = digits - ceil_log2(problem.n());
  return sure >= kLeastSureBits ? sure : std::max(digits - 3 - (ceil_log2(problem.n()) + 1) / 2, 0);
}

// For asum, sumsq and nrm2, whose totals only grow.
Integers same_sign_integers(const Problem& problem, Random random) {
  const bool norm = definition(problem.op).answer == Answer::root_of_total;
  const int power = definition(problem.op).of == Of::magnitude ? 1 : 2;
  const int total_bits = format_of(problem.result_type()).digits() - (norm ? kNormMargin : 0);
  const std::uint64_t size = problem.n() * scalars_in(problem.type);
  const int dense_bits = (total_bits - ceil_log2(size)) / power;
  if (dense_bits >= 1) {
    return by_index(
        Draw{random, std::min(dense_bits, norm ? 2 : storable_bits(problem.type)), norm});
  }
  const std::uint64_t markers = (1ULL << (total_bits - power)) - kDenseHead - kDenseTail;
  return Sparse{{random, 1}, size, ceil_log2(ceil_div(size, markers))};
}

Integers integers_of(const Problem& problem, std::uint64_t seed, int array) {
  const Random random(seed, kPatternStream + array);
  if (is_integer(problem.type)) {
    // The product of two odd numbers never wraps to zero.
    return by_index([=](std::uint64_t i) { return random(i) | 1; });
  }
  const Of of = definition(problem.op).of;
  if (of == Of::magnitude || of == Of::square) return same_sign_integers(problem, random);
  const int bits = (signed_term_bits(problem) + array) / info(problem.op).inputs();
  return by_index(Draw{random, std::min(bits, storable_bits(problem.type))});
}

SourcePtr source_of(const Problem& problem, const Integers& integers) {
  if (is_integer(problem.type)) return computed(problem.type, problem.n(), integers);
  const Filler<double> fill = [integers](std::uint64_t first, std::span<double> block) {
    std::array<std::uint64_t, kBlock> words;
    integers(first, std::span(words).first(block.size()));
    vectorised([block, word = words.data()] {
      for (std::size_t i = 0; i < block.size(); ++i) block[i] = small_to_double(word[i]);
    });
  };
  return computed(problem.type, problem.n(), fill);
}

bool is_parity(Op op) { return definition(op).answer == Answer::parity; }

std::uint64_t block_total(Op op, const std::uint64_t* x, const std::uint64_t* y,
                          std::size_t count) {
  return vectorised([=, of = definition(op).of, parity = is_parity(op)] {
    std::uint64_t total = 0;
    for (std::size_t i = 0; i < count && of == Of::value && !parity; ++i) total += x[i];
    for (std::size_t i = 0; i < count && parity; ++i) total ^= x[i];
    for (std::size_t i = 0; i < count && of == Of::magnitude; ++i)
      total += x[i] >> 63 ? -x[i] : x[i];
    if (of == Of::product || of == Of::square) {
      for (std::size_t i = 0; i < count; ++i) total += x[i] * y[i];
    }
    return total;
  });
}

// The total of `count` scalars from `first` on, before a norm's root.
std::uint64_t total_of(Op op, const Integers& x, const Integers& y, std::uint64_t first,
                       std::uint64_t count) {
  std::atomic<std::uint64_t> total = 0;
  for_each_chunk(count, [&](std::size_t begin, std::size_t end) {
    std::array<std::uint64_t, kBlock> xs;
    std::array<std::uint64_t, kBlock> ys;
    std::uint64_t part = 0;
    for (auto at = begin; at < end; at += kBlock) {
      const auto size = std::min(kBlock, end - at);
      x(first + at, std::span(xs).first(size));
      if (y) y(first + at, std::span(ys).first(size));
      const auto more = block_total(op, xs.data(), y ? ys.data() : xs.data(), size);
      part = is_parity(op) ? part ^ more : part + more;
    }
    is_parity(op) ? total ^= part : total += part;
  });
  return total;
}

Value answer(const Problem& problem, std::uint64_t total) {
  const Type type = problem.result_type();
  if (is_integer(type)) return {type, info(type).bytes == 4 ? total & UINT32_MAX : total};
  const auto sum = static_cast<double>(static_cast<std::int64_t>(total));
  const double number =
      definition(problem.op).answer == Answer::root_of_total ? std::sqrt(sum) : sum;
  return type == Type::f32 ? Value::of(type, static_cast<float>(number)) : Value::of(type, number);
}

}  // namespace

Pattern total_pattern(const Problem& problem, std::uint64_t seed) {
  const Integers x = integers_of(problem, seed, 0);
  const Integers y =
      definition(problem.op).of == Of::product ? integers_of(problem, seed, 1) : nullptr;
  const std::uint64_t scalars = scalars_in(problem.type);
  std::uint64_t total = total_of(problem.op, x, y, 0, problem.n() * scalars);
  Pattern pattern{{source_of(problem, x), y ? source_of(problem, y) : nullptr},
                  {{"whole numbers that add up exactly", {}, answer(problem, total)}}};

  // No end is zero, so each of these has another answer than the trial before.
  const auto also_clear = [&](std::uint64_t index, const char* description) {
    const auto term = total_of(problem.op, x, y, index * scalars, scalars);
    total = is_parity(problem.op) ? total ^ term : total - term;
    auto plants = pattern.trials.back().plants;
    plants.push_back({index, std::vector<std::byte>(info(problem.type).bytes)});
    pattern.trials.push_back({description, std::move(plants), answer(problem, total)});
  };
  also_clear(problem.n() - 1, "whole numbers that end in a zero");
  if (problem.n() > 1) also_clear(0, "whole numbers with a zero at each end");
  return pattern;
}

}  // namespace rb
