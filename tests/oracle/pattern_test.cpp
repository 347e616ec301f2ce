#include "oracle/pattern.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <map>

#include "../inputs/elements.h"
#include "core/hash.h"
#include "inputs/scalar.h"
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

bool passes(const Problem& problem, const std::function<Value(const Arrays&)>& reducer,
            std::uint64_t seed = 1) {
  const auto bytes = info(problem.type).bytes;
  for (const auto& make_pattern : patterns_for(problem, problem.n() + seed)) {
    const Pattern pattern = make_pattern();
    Arrays arrays{problem, with_poison(problem, pattern.sources.x),
                  with_poison(problem, pattern.sources.y)};
    for (const Trial& trial : pattern.trials) {
      for (const auto& [index, elements] : trial.plants) {
        elements->read(0, std::span(arrays.x).subspan(index * bytes, elements->size() * bytes));
      }
      if (!trial.accepts(reducer(arrays))) return false;
    }
  }
  return true;
}

Pattern first_pattern(const Problem& problem) { return patterns_for(problem, 1).front()(); }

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
  for_each_problem({0, 1, 2, 3, 100, 513, 9001}, [](const Problem& problem) {
    EXPECT_TRUE(passes(problem, [](const Arrays& arrays) { return arrays.reduce(); }));
  });
}

// The sizes are at and just past those where a pattern changes its range or turns sparse.
TEST(Patterns, AreExactInF32ArithmeticInAnyOrder) {
  for (const Op op : {Op::sum, Op::dot, Op::sumsq, Op::asum, Op::nrm2}) {
    for (const std::uint64_t n :
         {2, 1 << 13, 1 << 15, (1 << 15) + 1, 1 << 16, (1 << 16) + 1, (1 << 23) + 1}) {
      const Problem problem{op, Type::f32, n};
      const auto pattern = first_pattern(problem);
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
  EXPECT_EQ(zeros(*first_pattern({Op::sum, Type::f32, n}).sources.x, n / 2), 0);
  const auto sparse = first_pattern({Op::asum, Type::f32, n}).sources.x;
  EXPECT_EQ(zeros(*sparse, n / 2 - 2), 4096 - 1024);
  EXPECT_EQ(zeros(*sparse, n - 4096), 0);
}

TEST(Patterns, PlantWinnersBeyond32Bits) {
  const std::uint64_t n = (1ULL << 32) + 5;
  const auto trials = first_pattern({Op::argmax, Type::f16, n}).trials;
  EXPECT_EQ(trials.at(1).expected.bits, n - 1);
  EXPECT_EQ(trials.at(2).expected.bits, 1ULL << 32);
}

TEST(Patterns, CatchAStaleAnswerInEveryTrial) {
  for_each_problem({2, 3, 100, 140'001}, [](const Problem& problem) {
    const auto [sources, trials, essential] = first_pattern(problem);
    ASSERT_GE(trials.size(), 2U);
    for (std::size_t i = 1; i < trials.size(); ++i) {
      if (trials[i].description == trials[i - 1].description) continue;  // one place twice
      EXPECT_FALSE(trials[i].accepts(trials[i - 1].expected));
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

// The elements that a pattern makes matter to some answer: a winner, or a term that is not zero.
std::vector<bool> elements_tried(const Problem& problem, std::uint64_t seed,
                                 std::uint64_t spacing = 0) {
  std::vector<bool> tried(problem.n());
  const auto mark_terms = [&](std::uint64_t first, const SourcePtr& source) {
    const auto numbers = elements<float>(source);
    for (std::size_t k = 0; k < numbers.size(); ++k)
      tried[first + k] = tried[first + k] || numbers[k] != 0;
  };
  for (const auto& make_pattern : patterns_for(problem, seed, spacing)) {
    const Pattern pattern = make_pattern();
    if (counts_every_term(problem.op)) mark_terms(0, pattern.sources.x);
    for (const Trial& trial : pattern.trials) {
      if (!counts_every_term(problem.op)) tried[trial.plants.back().index] = true;
      for (const Plant& plant : trial.plants) {
        if (counts_every_term(problem.op)) mark_terms(plant.index, plant.elements);
      }
    }
  }
  return tried;
}

std::uint64_t longest_untried(const std::vector<bool>& tried) {
  std::uint64_t longest = 0;
  std::uint64_t run = 0;
  for (const bool is_tried : tried) longest = std::max(longest, run = is_tried ? 0 : run + 1);
  return longest;
}

TEST(Patterns, Try64NeighboursAndEvery32ndOfTheInput) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const std::uint64_t n = 1 + mix(seed) % (seed % 2 == 0 ? 200 : 300'000);
    for (const Op op : {Op::max, Op::argmin, Op::iamax_last, Op::nrm2, Op::sumsq}) {
      const auto tried = elements_tried({op, Type::f32, n}, seed);
      SCOPED_TRACE(describe({op, Type::f32, n}));
      EXPECT_TRUE(std::all_of(tried.begin(), tried.begin() + std::min<std::ptrdiff_t>(n, 64),
                              std::identity()));
      EXPECT_LT(longest_untried(tried), std::max<std::uint64_t>(n / 32, 1));
    }
  }
}

TEST(Patterns, PlantAWinnerInEveryRunOfTheSpacing) {
  EXPECT_EQ(longest_untried(elements_tried({Op::argmax, Type::f32, 4097}, 1, 1)), 0);
  const auto tried = elements_tried({Op::max, Type::f32, 1 << 18}, 1, 256);
  for (auto group = tried.begin(); group != tried.end(); group += 256)
    EXPECT_TRUE(std::any_of(group, group + 256, std::identity()));
}

TEST(Patterns, HaveATermAmongAny256OfASameSignSum) {
  for (const Op op : {Op::asum, Op::sumsq, Op::nrm2}) {
    EXPECT_LT(longest_untried(elements_tried({op, Type::f32, (1 << 24) - 3}, 1)), 256)
        << info(op).name;
  }
}

TEST(Patterns, CatchAnyLostPositionOrPart) {
  for_each_problem({3001}, [](const Problem& problem) {
    const std::uint64_t seed =
        mix(static_cast<int>(problem.op) * 16 + static_cast<int>(problem.type));
    const std::size_t period = 2 + seed % 63;
    // An index counts the elements that the oracle is given, so those operators are left to the
    // above.
    if (info(problem.op).family == Family::position) return;
    std::vector<std::pair<std::size_t, std::size_t>> kept = {{0, seed / 64 % period}};
    while (kept.back().second < 3001)
      kept.emplace_back(kept.back().second + 1,
                        std::min<std::size_t>(kept.back().second + period, 3001));
    EXPECT_FALSE(passes(
        problem, [&](auto& arrays) { return arrays.reduce(kept); }, seed));
    const std::size_t lost = seed % (3001 - 93);
    EXPECT_FALSE(passes(
        problem,
        [&](auto& arrays) {
          return arrays.reduce({{0, lost}, {lost + 93, 3001}});
        },
        seed));
  });
}

// A norm's square root may be 4 ULP off, which hides the loss of fewer than three bits.
TEST(Patterns, CatchTheLossOfLowBitsOnLoading) {
  for_each_problem({100}, [](const Problem& problem) {
    if (is_integer(problem.type) || definition(problem.op).is_statistic()) return;
    for (const auto array : {&Arrays::x, &Arrays::y}) {
      if (array == &Arrays::y && problem.op != Op::dot) continue;
      EXPECT_FALSE(passes(problem, [&](const Arrays& whole) {
        Arrays arrays = whole;
        for (std::size_t at = 0; at < (arrays.*array).size();
             at += info(scalar_of(problem.type)).bytes) {
          (arrays.*array)[at] &=
              std::byte{static_cast<std::uint8_t>(problem.op == Op::nrm2 ? 0xf8 : 0xfe)};
        }
        return arrays.reduce();
      }));
    }
  });
}

TEST(Patterns, CatchAnAnswerThatIsRememberedWhileTheEndsAndTheMiddleStay) {
  for_each_problem({1000}, [](const Problem& problem) {
    std::map<std::vector<std::byte>, Value> memory;
    const auto bytes = info(problem.type).bytes;
    EXPECT_FALSE(passes(problem, [&](const Arrays& arrays) {
      std::vector<std::byte> key;
      for (const std::size_t i : {0, 500, 999})
        key.insert(key.end(), &arrays.x[i * bytes], &arrays.x[(i + 1) * bytes]);
      return memory.try_emplace(key, arrays.reduce()).first->second;
    }));
  });
}

TEST(Patterns, AcceptANormThatIsRoundedAtEveryElement) {
  for (const std::uint64_t n : {1000, 1025, 70'001}) {
    EXPECT_TRUE(passes({Op::nrm2, Type::f32, n}, [n](const Arrays& arrays) {
      float norm = 0;
      for (std::size_t i = 0; i < n; ++i) norm = std::hypot(norm, load<float>(arrays.x.data(), i));
      return Value::of(Type::f32, norm);
    }));
  }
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
