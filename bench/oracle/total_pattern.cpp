// Patterns of whole numbers, for operators to which every element contributes. Integer types wrap,
// so any numbers will do; floats get a range in which no partial total is rounded.

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cmath>

#include <fmt/format.h>

#include "inputs/computed.h"
#include "inputs/random.h"
#include "inputs/scalar.h"
#include "oracle/pattern.h"

namespace rb {
namespace {

using Integers = Filler<std::uint64_t>;  // in two's complement

constexpr int kLeastSureBits = 8;
constexpr std::uint64_t kDenseHead = 128;
constexpr std::uint64_t kDenseTail = 4096;

// Magnitudes run from 1 to 2^bits.
struct Draw {
  Random random;
  int bits;
  bool both_signs = true;

  std::uint64_t operator()(std::uint64_t index) const { return from(random(index)); }

  [[nodiscard]] std::uint64_t from(std::uint64_t word) const {
    const std::uint64_t magnitude = 1 + (word & ((std::uint64_t{1} << bits) - 1));
    const std::uint64_t negative = both_signs ? -(word >> 63) : 0;
    return (magnitude ^ negative) - negative;
  }
};

// Zeros, but for both ends and one marker somewhere in each window of 2^window_bits scalars.
struct Sparse {
  Draw draw;
  std::uint64_t size;
  std::uint64_t tail;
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
    for (auto i = std::max(first, size - tail); i < end; ++i) block[i - first] = draw(i);
  }
};

// For sum and dot: no term exceeds 2^result. While n allows, even the sum of magnitudes is exact.
// Beyond, terms are at most 2^digits / (8 sqrt n), and by Hoeffding's inequality a partial total
// chosen without looking at the signs is inexact with a probability below 1e-13.
int signed_term_bits(const Problem& problem) {
  const int digits = format_of(problem.result_type()).digits();
  const int sure = digits - ceil_log2(problem.n());
  return sure >= kLeastSureBits ? sure : std::max(digits - 3 - (ceil_log2(problem.n()) + 1) / 2, 0);
}

bool is_norm(Op op) { return definition(op).answer == Answer::root_of_total; }

// A norm may be taken with a rounding at every element, as by hypot(). With no more terms than
// this, those roundings together stay far below what the loss of one term does.
std::uint64_t most_norm_terms(const Problem& problem) {
  return std::uint64_t{1} << (format_of(problem.result_type()).digits() - 4) / 2;
}

// Terms that only make a total grow, so that no loss can cancel another.
Integers same_sign_integers(const Problem& problem, Random random) {
  const Of of = definition(problem.op).of;
  const bool both_signs = of != Of::value;
  const int power = of == Of::value || of == Of::magnitude ? 1 : 2;
  const int digits = format_of(problem.result_type()).digits();
  const std::uint64_t size = problem.n() * scalars_in(problem.type);
  const std::uint64_t terms =
      is_norm(problem.op) ? most_norm_terms(problem) : 1ULL << (digits - power);
  if (size <= terms) {
    const int bits = is_norm(problem.op) ? 1 : (digits - ceil_log2(size)) / power;
    return by_index(Draw{random, std::min(bits, storable_bits(problem.type)), both_signs});
  }
  const std::uint64_t tail = std::min(kDenseTail, terms / 4);
  return Sparse{
      {random, 1, both_signs}, size, tail, ceil_log2(ceil_div(size, terms - kDenseHead - tail))};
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

Trial trial_of(const Problem& problem, std::string description, std::vector<Plant> plants,
               std::uint64_t total) {
  const Type type = problem.result_type();
  Trial trial{std::move(description),
              std::move(plants),
              {type, info(type).bytes == 4 ? total & UINT32_MAX : total}};
  if (is_integer(type)) return trial;
  const auto sum = static_cast<double>(static_cast<std::int64_t>(total));
  trial.expected = Value::rounded(type, is_norm(problem.op) ? std::sqrt(sum) : sum);
  // Half of what the least term does to the root.
  if (is_norm(problem.op) && total > 0) trial.slack = 0.25 / std::sqrt(sum);
  return trial;
}

// The numbers as they are, and then with one element changed at a time, which no remembered answer
// follows. A CPU's driver may give each call to another thread, with a memory of its own.
Pattern changing_pattern(const Problem& problem, std::uint64_t seed) {
  constexpr std::uint64_t kChanges = 16;
  const Integers x = integers_of(problem, seed, 0);
  const Integers y =
      definition(problem.op).of == Of::product ? integers_of(problem, seed, 1) : nullptr;
  const std::uint64_t n = problem.n();
  const std::uint64_t scalars = scalars_in(problem.type);
  std::uint64_t total = total_of(problem.op, x, y, 0, n * scalars);
  Pattern pattern{{source_of(problem, x), y ? source_of(problem, y) : nullptr},
                  {trial_of(problem, "whole numbers that add up exactly", {}, total)},
                  2};

  const auto change = [&](std::uint64_t index) {
    const std::uint64_t term = total_of(problem.op, x, y, index * scalars, scalars);
    // Only a sparse pattern, which is of one array, has zeros.
    const std::uint64_t now = term == 0 ? 1 : 0;
    total = is_parity(problem.op) ? total ^ term : total - term + now * scalars;
    pattern.trials.push_back(trial_of(
        problem, fmt::format("whole numbers, after element {} alone was set to {},", index, now),
        {{index, constant(problem.type, 1, static_cast<double>(now))}}, total));
  };
  const std::uint64_t interior = n - std::min<std::uint64_t>(n, 2);
  const std::uint64_t step = std::max<std::uint64_t>(interior / kChanges, 1);
  const Random random(seed, kPatternStream + 2);
  for (std::uint64_t k = 0; k < std::min(interior, kChanges); ++k)
    change(1 + k * step + random(k) % step);
  change(n - 1);
  if (n > 1) change(0);
  return pattern;
}

// Lost terms of both signs could add up to nothing. These cannot.
Pattern positive_pattern(const Problem& problem, std::uint64_t seed) {
  const Integers numbers = same_sign_integers(problem, Random(seed, kPatternStream));
  const SourcePtr x = source_of(problem, numbers);
  return {{x, info(problem.op).inputs() == 2 ? x : nullptr},
          {trial_of(problem, "whole numbers with terms of one sign", {},
                    total_of(problem.op, numbers, nullptr, 0, problem.n()))}};
}

// A long norm cannot have many terms at once. So 2^16 or more evenly spaced elements take turns.
Pattern travelling_pattern(const Problem& problem, std::uint64_t seed) {
  const std::uint64_t n = problem.n();
  const std::uint64_t scalars = scalars_in(problem.type);
  const std::uint64_t spacing = std::max<std::uint64_t>(n >> 16, 1);
  const Draw draw{Random(seed, kPatternStream), 1};
  const Integers markers = [=](std::uint64_t first, std::span<std::uint64_t> block) {
    std::ranges::fill(block, 0);
    const std::uint64_t pitch = spacing * scalars;
    for (auto at = first / pitch * pitch; at < first + block.size(); at += pitch) {
      for (auto i = std::max(at, first); i < std::min(at + scalars, first + block.size()); ++i)
        block[i - first] = draw(i);
    }
  };
  const SourcePtr all = source_of(problem, markers);
  const std::uint64_t length = most_norm_terms(problem) / scalars * spacing;
  Pattern pattern{{constant(problem.type, n, 0)}};
  for (std::uint64_t first = 0; first < n; first += length) {
    const std::uint64_t count = std::min(length, n - first);
    std::vector<Plant> plants = {{first, slice(all, first, count)}};
    if (first > 0) plants.push_back({first - length, constant(problem.type, length, 0)});
    pattern.trials.push_back(trial_of(
        problem,
        fmt::format("zeros with whole numbers among elements {} to {}", first, first + count - 1),
        plants, total_of(problem.op, markers, nullptr, first * scalars, count * scalars)));
  }
  return pattern;
}

}  // namespace

Sources whole_numbers(const Problem& problem, std::uint64_t most_terms, std::uint64_t seed) {
  const auto array = [&](int which) {
    return source_of(problem, integers_of(problem.resized(most_terms), seed, which));
  };
  return {array(0), info(problem.op).inputs() == 2 ? array(1) : nullptr};
}

Patterns total_patterns(const Problem& problem, std::uint64_t seed) {
  Patterns patterns = {std::bind_front(changing_pattern, problem, seed)};
  if (is_integer(problem.type)) return patterns;
  const Of of = definition(problem.op).of;
  if (of == Of::value || of == Of::product)
    patterns.emplace_back(std::bind_front(positive_pattern, problem, seed));
  if (is_norm(problem.op) && problem.n() * scalars_in(problem.type) > most_norm_terms(problem)) {
    patterns.emplace_back(std::bind_front(travelling_pattern, problem, seed));
  }
  return patterns;
}

}  // namespace rb
