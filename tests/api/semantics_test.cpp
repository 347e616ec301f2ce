// Faults that array libraries have shipped, on every back end, for `tuned` and `exact`.

#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <tuple>

#include "memory.h"
#include "open_or_skip.h"

namespace reducebench::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::FloatEq;
using testing::IsNan;
using Floats = std::vector<float>;
using Offsets = std::vector<std::int32_t>;

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

template <class T>
std::vector<T> repeated(const std::vector<T>& some, std::size_t times) {
  std::vector<T> all = some;
  all.resize(some.size() * times);
  for (std::size_t done = some.size(); done < all.size(); done *= 2) {
    std::copy_n(all.data(), std::min(done, all.size() - done), all.data() + done);
  }
  return all;
}

class Semantics : public testing::TestWithParam<std::tuple<std::string, std::string>> {
 protected:
  void SetUp() override { open_or_skip(device(), queue_); }

  static const std::string& device() { return std::get<0>(GetParam()); }
  static const std::string& strategy() { return std::get<1>(GetParam()); }

  // Expects the element after the outputs to be left alone.
  template <class T, class Result = T>
  std::vector<Result> reduce(Op op, std::vector<T> elements, const Geometry& geometry,
                             std::uint64_t ddof = 0, const Offsets& offsets = {}) {
    constexpr Result kUnwritten = -77;
    const std::size_t count = elements.size();
    if (count == 0) elements.resize(1);  // OpenCL has no empty buffer
    Memory<T> x(*queue_, std::move(elements));
    Memory<std::int32_t> cuts(*queue_, offsets.empty() ? Offsets{0} : offsets);
    Memory<Result> out(*queue_, std::vector<Result>(geometry.outputs() + 1, kUnwritten));
    const Inputs in(x.view(0, count));
    Plan(*queue_, {op, *type_of<T>(), geometry, {}, strategy(), {}, ddof})
        .enqueue(*queue_, offsets.empty() ? in : in.with_offsets(cuts.view()),
                 out.view(0, geometry.outputs()));
    std::vector<Result> answers = out.read();
    EXPECT_EQ(answers.back(), kUnwritten);
    answers.pop_back();
    return answers;
  }

  template <class T>
  T whole(Op op, const std::vector<T>& elements, std::uint64_t ddof = 0) {
    return reduce(op, elements, elements.size(), ddof)[0];
  }

  Floats segments(Op op, const Floats& elements, const Offsets& offsets) {
    return reduce(op, elements, Geometry::segments(elements.size(), offsets.size() - 1, Type::i32),
                  0, offsets);
  }

 private:
  std::optional<Queue> queue_;
};

TEST_P(Semantics, TheSlowAxisIsNotSummedNaively) {
  EXPECT_THAT(reduce(Op::mean, repeated(Floats{1}, 1 << 26), Geometry::along({1 << 25, 2}, 0)),
              ElementsAre(1, 1));
  const Floats sums = reduce(Op::sum, Floats(1 << 21, 2321), Geometry::along({1 << 20, 2}, 0));
  EXPECT_THAT(sums, Each(FloatEq(2433744896.0F)));
}

TEST_P(Semantics, AConstantHasNoSpread) {
  EXPECT_EQ(whole(Op::std, Floats(150'000, 271.46F)), 0);
  EXPECT_THAT(
      reduce(Op::std, repeated(Floats{100, -100}, 1'000'000), Geometry::along({1'000'000, 2}, 0)),
      ElementsAre(0, 0));
}

TEST_P(Semantics, ALargeMeanDoesNotSwampTheSpread) {
  EXPECT_EQ(whole<double>(Op::var, {1e9 + 4, 1e9 + 7, 1e9 + 13, 1e9 + 16}, 1), 30);
}

TEST_P(Semantics, NothingOverflowsOnTheWay) {
  EXPECT_FLOAT_EQ(whole<float>(Op::std, {1e20F, 3e20F}), 1e20F);
  EXPECT_EQ(whole<float>(Op::mean, {3e38F, 3e38F}), 3e38F);
  EXPECT_EQ(whole<double>(Op::mean, {1.5e308, 1.5e308}), 1.5e308);
}

TEST_P(Semantics, InfinityStaysInAMean) {
  EXPECT_EQ(whole<float>(Op::mean, {kInfinity, 1, 2}), kInfinity);
}

TEST_P(Semantics, AnEmptySegmentTakesNoElement) {
  EXPECT_THAT(segments(Op::sum, {1, 2, 4}, {0, 2, 2, 3}), ElementsAre(3, 0, 4));
}

TEST_P(Semantics, APieceOfOnlyNanSpoilsNoMean) {
  EXPECT_THAT(segments(Op::nanmean, {kNan, kNan, 2}, {0, 3}), ElementsAre(2));
  Floats long_enough_to_cut(1 << 20, kNan);
  long_enough_to_cut.back() = 2;
  EXPECT_THAT(segments(Op::nanmean, long_enough_to_cut, {0, 2, 2, 1 << 20}),
              ElementsAre(IsNan(), IsNan(), 2));
}

TEST_P(Semantics, RowsOfNothingHaveTheEmptyAnswer) {
  EXPECT_THAT(reduce(Op::sum, Floats{}, Geometry::along({3, 0}, 1)), ElementsAre(0, 0, 0));
}

TEST_P(Semantics, ThereCanBeMoreThan65535Rows) {
  const Floats sums =
      reduce(Op::sum, repeated(Floats{1, 2, 3, 4}, 35'000), Geometry::along({70'000, 2}, 1));
  EXPECT_TRUE(sums == repeated(Floats{3, 7}, 35'000));
}

// The array is broadcast, so it takes little memory.
TEST_P(Semantics, ThereCanBeMoreThan2To31Elements) {
  if (device() == "opencl:0") GTEST_SKIP() << "a CPU's driver takes too long";
  constexpr std::uint64_t kRows = (1 << 15) + 8;
  constexpr std::uint64_t kLength = 1 << 16;
  const Geometry all = Geometry::over({kRows, kLength}, {0, 1}, {0, 1});
  EXPECT_THAT(reduce(Op::sum, Floats(kLength, 1), all), ElementsAre(FloatEq(kRows * kLength)));
}

// Operators that `exact` lacks.
class TunedSemantics : public Semantics {};

TEST_P(TunedSemantics, LogsumexpKeepsASmallTerm) {
  EXPECT_DOUBLE_EQ(whole<double>(Op::logsumexp, {0, -40}), 4.248354255291589e-18);
}

TEST_P(TunedSemantics, LogsumexpSubtractsNoInfinityFromItself) {
  EXPECT_THAT(reduce(Op::logsumexp, Floats{-kInfinity, -kInfinity, kInfinity, 0, 1000, 1000},
                     Geometry::along({3, 2}, 1)),
              ElementsAre(-kInfinity, kInfinity, FloatEq(1000.6931F)));
}

TEST_P(TunedSemantics, TheIdentityOfAMinimumIsInfinite) {
  EXPECT_THAT(segments(Op::min, {kInfinity, kInfinity}, {0, 2, 2}),
              ElementsAre(kInfinity, kInfinity));
}

TEST_P(TunedSemantics, APieceOfOnlyNanSpoilsNoMaximum) {
  EXPECT_EQ(whole<float>(Op::nanmax, {kNan, kNan, 2}), 2);
  Floats long_enough_to_cut(1 << 20, kNan);
  EXPECT_THAT(whole(Op::nanmax, long_enough_to_cut), IsNan());
  long_enough_to_cut.back() = 2;
  EXPECT_EQ(whole(Op::nanmax, long_enough_to_cut), 2);
}

TEST_P(TunedSemantics, NoRowsHaveNoAnswers) {
  EXPECT_THAT(reduce(Op::max, Floats{}, Geometry::along({0, 3}, 1)), testing::IsEmpty());
}

TEST_P(TunedSemantics, AnIndexCountsWithinItsColumn) {
  EXPECT_THAT(
      (reduce<float, std::int64_t>(Op::argmax, {1, 9, 5, 9, 5, 2}, Geometry::along({3, 2}, 0))),
      ElementsAre(1, 0));
}

class ExactSemantics : public Semantics {};

TEST_P(ExactSemantics, ARowIsRoundedOnce) {
  Floats rows = repeated(Floats{1, 2, 3}, 100);
  Floats sums(100, 6);
  std::ranges::copy(Floats{1, 0x1p-24F, 0x1p-100F}, &rows[3 * 37]);
  sums[37] = 1 + 0x1p-23F;
  EXPECT_EQ(reduce(Op::sum, rows, Geometry::along({100, 3}, 1)), sums);
}

TEST_P(ExactSemantics, TheSlowAxisIsSummedToTheLastBit) {
  EXPECT_THAT(reduce(Op::sum, Floats(1 << 21, 2321), Geometry::along({1 << 20, 2}, 0)),
              Each(2433744896.0F));
}

TEST_P(ExactSemantics, ItsNanIsAlwaysTheSame) {
  const Floats rows = {-kNan, 1, 2, kInfinity, -kInfinity, 0, 1, std::bit_cast<float>(0x7fc01234),
                       2};
  for (const float sum : reduce(Op::sum, rows, Geometry::along({3, 3}, 1))) {
    EXPECT_EQ(std::bit_cast<std::uint32_t>(sum), 0x7fc00000U);
  }
}

template <class... Names>
auto on_every_device(Names... strategies) {
  return testing::Combine(testing::Values("host", "opencl:0", "cuda:0"),
                          testing::Values(strategies...));
}

const auto kName = [](const auto& test) {
  const auto& [device, strategy] = test.param;
  return device.substr(0, device.find(':')) + "_" + strategy;
};

INSTANTIATE_TEST_SUITE_P(Plan, Semantics, on_every_device("tuned", "exact"), kName);
INSTANTIATE_TEST_SUITE_P(Plan, TunedSemantics, on_every_device("tuned"), kName);
INSTANTIATE_TEST_SUITE_P(Plan, ExactSemantics, on_every_device("exact"), kName);

}  // namespace
}  // namespace reducebench::test
