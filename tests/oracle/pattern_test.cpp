#include "oracle/pattern.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>

#include "../inputs/elements.h"
#include "oracle/verdict.h"

namespace rb {
namespace {

using Bytes = std::span<const std::byte>;

// What a reducer sees: each array, with poison after it.
struct Arrays {
  Problem problem;
  std::vector<std::byte> x;
  std::vector<std::byte> y;

  // The exact answer for these ranges of elements, one after another.
  [[nodiscard]] Value reduce(const std::vector<std::pair<std::size_t, std::size_t>>& ranges) const {
    const auto oracle = make_oracle(problem.op, problem.type);
    const auto bytes = info(problem.type).bytes;
    for (const auto& [begin, end] : ranges) {
      const auto size = (end - begin) * bytes;
      oracle->add(Bytes(x).subspan(begin * bytes, size),
                  y.empty() ? Bytes() : Bytes(y).subspan(begin * bytes, size));
    }
    return oracle->finish().value;
  }
  [[nodiscard]] Value reduce() const { return reduce({{0, problem.n()}}); }
};

std::vector<std::byte> with_poison(const Problem& problem, const SourcePtr& source) {
  if (!source) return {};
  const auto bytes = info(problem.type).bytes;
  std::vector<std::byte> array((problem.n() + 4) * bytes);
  source->read(0, std::span(array).first(problem.n() * bytes));
  fill_with_poison(problem.op, problem.type, std::span(array).last(4 * bytes));
  return array;
}

bool passes(const Problem& problem, const std::function<Value(const Arrays&)>& reducer) {
  for (const Pattern& pattern : patterns_for(problem, problem.n())) {
    const Arrays clean{problem, with_poison(problem, pattern.sources.x),
                       with_poison(problem, pattern.sources.y)};
    for (const Trial& trial : pattern.trials) {
      Arrays arrays = clean;
      for (const Plant& plant : trial.plants) {
        std::ranges::copy(plant.element, &arrays.x.at(plant.index * plant.element.size()));
      }
      if (!matches_pattern(problem, trial.expected, reducer(arrays))) return false;
    }
  }
  return true;
}

void for_each_problem(std::initializer_list<std::uint64_t> sizes,
                      const std::function<void(const Problem&)>& test) {
  for_each_pairing([&](Op op, Type type) {
    for (const auto n : sizes) {
      SCOPED_TRACE(describe({op, type, n}));
      test({op, type, n});
    }
  });
}

bool counts_every_term(Op op) {
  return info(op).family == Family::additive || op == Op::nrm2 || op == Op::bit_xor;
}

TEST(Patterns, AgreeWithTheOracle) {
  for_each_problem({0, 1, 2, 3, 100, 513, 140'001}, [](const Problem& problem) {
    EXPECT_TRUE(passes(problem, [](const Arrays& arrays) { return arrays.reduce(); }));
  });
}

// The sizes are at and just past those where a pattern changes its range or turns sparse.
TEST(Patterns, AreExactInF32ArithmeticInAnyOrder) {
  for (const Op op : {Op::sum, Op::dot, Op::sumsq, Op::asum, Op::nrm2}) {
    for (const std::uint64_t n :
         {2, 1 << 13, 1 << 15, (1 << 15) + 1, 1 << 16, (1 << 16) + 1, (1 << 23) + 1}) {
      const Problem problem{op, Type::f32, n};
      const auto pattern = patterns_for(problem, 1).at(0);
      const auto xs = elements<float>(pattern.sources.x);
      const auto ys = elements<float>(pattern.sources.y);
      const float* x = xs.data();
      const float* y = op == Op::dot ? ys.data() : x;
      float forwards = 0;
      float by_sign[2] = {};
      for (std::size_t i = 0; i < n; ++i) {
        const float term = op == Op::sum ? x[i] : op == Op::asum ? std::fabs(x[i]) : x[i] * y[i];
        forwards += term;
        by_sign[term < 0 ? 1 : 0] += term;
      }
      const auto expected = pattern.trials.at(0).expected.as<float>();
      EXPECT_EQ(op == Op::nrm2 ? std::sqrt(forwards) : forwards, expected) << describe(problem);
      if (n <= 1 << 16) {
        EXPECT_EQ(by_sign[0] + by_sign[1], forwards) << describe(problem);
      }
    }
  }
}

TEST(Patterns, KeepSignedSumsAndTheEndsOfOthersDenseAtAnySize) {
  const auto zeros = [](const Source& source, std::uint64_t first) {
    std::vector<float> some(4096);
    source.read(first, std::as_writable_bytes(std::span(some)));
    return std::ranges::count(some, 0.0F);
  };
  const std::uint64_t n = (1 << 24) + 5;
  EXPECT_EQ(zeros(*patterns_for({Op::sum, Type::f32, n}, 1)[0].sources.x, n / 2), 0);
  const auto sparse = patterns_for({Op::asum, Type::f32, n}, 1)[0].sources.x;
  EXPECT_EQ(zeros(*sparse, n / 2 - 2), 4096 - 1024);
  EXPECT_EQ(zeros(*sparse, n - 4096), 0);
}

TEST(Patterns, PlantWinnersBeyond32Bits) {
  const std::uint64_t n = (1ULL << 32) + 5;
  const auto trials = patterns_for({Op::argmax, Type::f16, n}, 1).at(0).trials;
  EXPECT_EQ(trials.at(1).expected.bits, n - 1);
  EXPECT_EQ(trials.at(2).expected.bits, 1ULL << 32);
}

TEST(Patterns, CatchAStaleAnswerInEveryTrial) {
  for_each_problem({2, 3, 100, 140'001}, [](const Problem& problem) {
    const auto trials = patterns_for(problem, 1).at(0).trials;
    ASSERT_GE(trials.size(), 2U);
    for (std::size_t i = 1; i < trials.size(); ++i) {
      EXPECT_FALSE(matches_pattern(problem, trials[i].expected, trials[i - 1].expected));
    }
  });
}

TEST(Patterns, CatchADroppedEndAndAReadPastIt) {
  for_each_problem({2, 100, 40'001}, [](const Problem& problem) {
    const auto n = problem.n();
    EXPECT_FALSE(passes(problem, [&](auto& arrays) { return arrays.reduce({{0, n - 1}}); }));
    EXPECT_FALSE(passes(problem, [&](auto& arrays) { return arrays.reduce({{1, n}}); }));
    for (const std::size_t extra : {1, 2, 4}) {
      EXPECT_FALSE(passes(problem, [&](auto& arrays) { return arrays.reduce({{0, n + extra}}); }));
    }
  });
}

TEST(Patterns, CatchAnyOneElementLostOrCountedTwice) {
  for_each_problem({4001}, [](const Problem& problem) {
    if (!counts_every_term(problem.op)) return;
    for (std::size_t i = 0; i < 4001; i += 800) {
      EXPECT_FALSE(passes(problem, [&](auto& arrays) {
        return arrays.reduce({{0, i}, {i + 1, 4001}});
      }));
      EXPECT_FALSE(passes(problem, [&](auto& arrays) {
        return arrays.reduce({{0, i + 1}, {i, 4001}});
      }));
    }
  });
}

TEST(Patterns, CatchABlockReadInPlaceOfAnother) {
  for_each_problem({40'001}, [](const Problem& problem) {
    EXPECT_FALSE(passes(problem, [](auto& arrays) {
      return arrays.reduce({{0, 32'768}, {0, 1024}, {33'792, 40'001}});
    }));
  });
}

// Two threads take half each and share one cell: each overwrites what the other has just added.
TEST(Patterns, CatchARaceOnOneCell) {
  for_each_problem({4096}, [](const Problem& problem) {
    EXPECT_FALSE(passes(problem, [](auto& arrays) {
      return arrays.reduce({{0, 1024}, {2048 + 1024, 4096}});
    }));
  });
}

TEST(Patterns, CatchWrongPairingInDot) {
  for_each_problem({100, 140'001}, [](const Problem& problem) {
    if (problem.op != Op::dot) return;
    EXPECT_FALSE(passes(problem, [](Arrays arrays) {
      arrays.y = arrays.x;
      return arrays.reduce();
    }));
    EXPECT_FALSE(passes(problem, [&](Arrays arrays) {
      const auto bytes = info(problem.type).bytes;
      std::rotate(&arrays.y[16 * bytes], &arrays.y[17 * bytes], &arrays.y[32 * bytes]);
      return arrays.reduce();
    }));
  });
}

TEST(Patterns, CatchZeroAsTheStartingExtreme) {
  for_each_problem({1, 100}, [](const Problem& problem) {
    if (info(problem.op).family != Family::extreme) return;
    if (problem.op == Op::max && (problem.type == Type::u32 || problem.type == Type::u64)) return;
    EXPECT_FALSE(passes(problem, [&](Arrays arrays) {
      std::memset(&arrays.x[problem.n() * info(problem.type).bytes], 0, info(problem.type).bytes);
      return arrays.reduce({{0, problem.n() + 1}});
    }));
  });
}

TEST(Patterns, CatchAComparisonOfTheWrongKind) {
  const auto passes_as = [](const Problem& problem, Op op, Type type) {
    return passes(problem, [&](Arrays arrays) {
      arrays.problem = {op, type, problem.n()};
      return arrays.reduce();
    });
  };
  EXPECT_FALSE(passes_as({Op::argmax, Type::f32, 100}, Op::argmax, Type::i32));
  EXPECT_FALSE(passes_as({Op::argmin, Type::f32, 100}, Op::argmin, Type::i32));
  EXPECT_FALSE(passes_as({Op::argmax, Type::u64, 100}, Op::argmax, Type::i64));
  EXPECT_FALSE(passes_as({Op::argmin, Type::i32, 100}, Op::argmin, Type::u32));
  // Read as an f64, a c64 is ordered by its imaginary part.
  EXPECT_FALSE(passes_as({Op::iamax, Type::c64, 100}, Op::iamax, Type::f64));
}

}  // namespace
}  // namespace rb
