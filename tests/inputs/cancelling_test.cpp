#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "elements.h"
#include "inputs/generator.h"
#include "inputs/segments.h"

namespace rb {
namespace {

// Where an output's elements lie.
struct Stretch {
  std::uint64_t first;
  std::uint64_t length;
  std::uint64_t step;
};

// Of f64 sums or dot products: every term has its opposite, but for one that is far smaller than
// the largest.
void expect_cancelling(const Sources& sources, const std::vector<Stretch>& outputs) {
  const auto x = elements<double>(sources.x);
  const auto y = sources.y ? elements<double>(sources.y) : std::vector(x.size(), 1.0);
  for (const auto& [first, length, step] : outputs) {
    std::map<double, int> surplus;
    for (std::uint64_t at = first; at < first + length * step; at += step) {
      if (x[at] != 0) surplus[std::fabs(x[at] * y[at])] += x[at] > 0 ? 1 : -1;
    }
    ASSERT_FALSE(surplus.empty());
    const double largest = surplus.rbegin()->first;
    std::erase_if(surplus, [](const auto& term) { return term.second == 0; });
    ASSERT_EQ(surplus.size(), 1U) << "at " << first;
    ASSERT_GT(largest / surplus.begin()->first, 0x1p190) << "at " << first;
  }
}

TEST(Cancel, CancelsInEveryRowAndColumn) {
  for (const Op op : {Op::sum, Op::dot}) {
    for (const std::uint64_t length : {3, 4, 5, 32, 1001}) {
      for (const std::uint64_t width : {1, 3, 600}) {
        std::vector<Stretch> outputs;
        for (std::uint64_t k = 0; k < 2 * width; ++k)
          outputs.push_back({k / width * width * length + k % width, length, width});
        const Problem problem{op, Type::f64, Geometry::along({2, length, width}, 1)};
        expect_cancelling(generate(Distribution::cancel, problem, 1), outputs);
      }
    }
  }
}

TEST(Cancel, CancelsInEverySegmentOfThreeOrMore) {
  constexpr std::uint64_t kCount = 20'000;
  const Segments generated = counted({.generator = "uniform:9"}, kCount, 1);
  for (const SourcePtr& offsets : {offsets_of(generated, kCount, 1),
                                   source_from<int>(Type::i32, {700, 700, 5000, 5003, 19'000})}) {
    const auto cuts = elements<std::uint32_t>(offsets);
    std::vector<Stretch> outputs;
    for (std::size_t k = 1; k < cuts.size(); ++k) {
      if (cuts[k] - cuts[k - 1] >= 3) outputs.push_back({cuts[k - 1], cuts[k] - cuts[k - 1], 1});
    }
    const Problem problem{Op::dot, Type::f64,
                          Geometry::segments(kCount, cuts.size() - 1, Type::i32)};
    expect_cancelling(generate(Distribution::cancel, problem, 1, offsets), outputs);
  }
}

}  // namespace
}  // namespace rb
