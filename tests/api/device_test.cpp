// What a Plan promises on every back end.

#include <gmock/gmock.h>

#include <cfenv>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <random>
#include <thread>

#include "memory.h"
#include "open_or_skip.h"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace reducebench::test {
namespace {

using testing::ElementsAre;

class OnDevice : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override { open_or_skip(GetParam(), opened_); }

  const Queue& queue() { return *opened_; }

  // Each with its parameters. On a device, both forms of the fast ones.
  static std::vector<std::pair<std::string, Params>> strategies() {
    if (GetParam() == "host") return {{"tuned", {}}, {"compensated", {}}, {"exact", {}}};
    const Params grid = {{"SHAPE", "grid"}};
    return {{"tuned", {}}, {"tuned", grid},    {"exact", {}},    {"exact", grid},
            {"tree", {}},  {"vectorized", {}}, {"two_pass", {}}, {"atomic", {}}};
  }

  template <class Result, class T>
  Result answer(const Reduction& reduction, const std::vector<T>& elements) {
    Memory<T> x(queue(), elements);
    Memory<Result> out(queue(), {7});
    Plan(queue(), reduction).enqueue(queue(), x.view(), out.view());
    return out.read()[0];
  }

 private:
  std::optional<Queue> opened_;
};

// x and y are aligned differently, among NaN; the output and the workspace lie among markers.
TEST_P(OnDevice, TouchesNothingOutsideItsViewsAtAnyAlignment) {
  constexpr std::size_t kN = 70'001;
  for (const auto& [strategy, params] : strategies()) {
    const Plan plan(queue(), {Op::dot, Type::f32, kN, {}, strategy, params});
    for (std::size_t shift = 0; shift < 6; ++shift) {
      const std::size_t x_at = shift % 4;
      const std::size_t y_at = 70'080 + (shift < 3 ? x_at : shift + 1);
      std::vector<float> both(2 * kN + 200, NAN);
      float expected = 0;
      for (std::size_t i = 0; i < kN; ++i) {
        expected += (both[x_at + i] = static_cast<float>(i % 7)) *
                    (both[y_at + i] = static_cast<float>(i % 5));
      }
      Memory<float> input(queue(), both);
      Memory<float> out(queue(), {-1, -1, -1});
      const std::size_t gap = GetParam() == "opencl:0" ? 512 : shift + 1;
      Memory<char> work(queue(), std::vector<char>(plan.workspace_bytes() + 2 * gap, 'w'));
      plan.enqueue(queue(), {input.view(x_at, kN), input.view(y_at, kN)}, out.view(1, 1),
                   work.view(gap, plan.workspace_bytes()));
      EXPECT_THAT(out.read(), ElementsAre(-1, expected, -1)) << strategy << ", shift " << shift;
      const std::string after(work.read().data(), plan.workspace_bytes() + 2 * gap);
      EXPECT_EQ(after.substr(0, gap) + after.substr(after.size() - gap), std::string(2 * gap, 'w'));
    }
  }
}

// The array is x[3][4][5] with x = 100 i + 10 j + k.
TEST_P(OnDevice, TakesSeveralAxesAndAnyStrides) {
  std::vector<float> elements;
  for (int at = 0; at < 60; ++at) {
    const int digits = at / 20 * 100 + at / 5 % 4 * 10 + at % 5;
    elements.push_back(static_cast<float>(digits));
  }
  Memory<float> x(queue(), elements);
  for (const auto& [strategy, params] : strategies()) {
    if (strategy != "tuned" && strategy != "exact") continue;
    // x[::-1, 1::2, :], and that twice over by a stride of 0.
    const auto view = Geometry::over({3, 2, 2, 5}, {0, 1, 3}, {-20, 0, 10, 1}, 45);
    Memory<float> means(queue(), {0, 0});
    Plan(queue(), {Op::mean, Type::f32, view, {}, strategy, params})
        .enqueue(queue(), x.view(), means.view());
    EXPECT_THAT(means.read(), ElementsAre(112, 132)) << strategy;
    if (strategy == "exact") continue;

    Memory<std::int64_t> indices(queue(), {0, 0});
    Plan(queue(), {Op::argmin, Type::f32, view, {}, strategy, params})
        .enqueue(queue(), x.view(), indices.view());
    EXPECT_THAT(indices.read(), ElementsAre(20, 20));
  }
}

// The elements lie among NaN, and the outputs among markers. The sums cancel, so `exact` redoes
// them.
TEST_P(OnDevice, BadOffsetsOnADeviceTouchNothingElse) {
  if (GetParam() == "host") GTEST_SKIP() << "the host refuses them";
  constexpr int kN = 300'000;
  constexpr int kSegments = 12;
  std::vector<float> elements(3 * std::size_t{kN}, NAN);
  for (int i = 0; i < kN; ++i) elements[kN + i] = std::array{1e30F, 1.0F, -1e30F}.at(i % 3);
  Memory<float> x(queue(), elements);
  for (const auto& [strategy, params] : strategies()) {
    if (strategy != "exact") continue;
    const Plan plan(
        queue(),
        {Op::sum, Type::f32, Geometry::segments(kN, kSegments, Type::i32), {}, strategy, params});
    const auto sums = [&](const auto& offset_of) {
      std::vector<int> offsets(kSegments + 1);
      for (int k = 0; k <= kSegments; ++k) offsets[k] = offset_of(k);
      Memory<int> cuts(queue(), offsets);
      Memory<float> out(queue(), std::vector<float>(kSegments + 2, -1));
      plan.enqueue(queue(), Inputs(x.view(kN, kN)).with_offsets(cuts.view()),
                   out.view(1, kSegments));
      return out.read();
    };
    std::minstd_rand random(1);
    for (const int spread : {kN, kN, 3 * kN, 3 * kN, INT32_MAX}) {
      const auto out = sums([&](int) { return static_cast<int>(random() % spread) - spread / 3; });
      EXPECT_THAT(out, testing::Each(testing::Not(testing::IsNan())));
      EXPECT_THAT((std::array{out.front(), out.back()}), ElementsAre(-1, -1));
    }
    const auto out = sums([](int k) { return 24'000 * k; });
    EXPECT_EQ(std::count(out.begin(), out.end(), 8000), kSegments);
  }
}

TEST_P(OnDevice, ComplexElementsNeedOnlyTheAlignmentOfTheirParts) {
  if (GetParam() == "opencl:0") GTEST_SKIP() << "a view of a cl_mem starts at a whole element";
  Memory<float> parts(queue(), std::vector<float>(20'001, -1));
  Memory<float> out(queue(), {0});
  ArrayView x = parts.view(1, 20'000);
  x.type = Type::c64;
  Plan(queue(), {Op::asum, Type::c64, 10'000}).enqueue(queue(), x, out.view());
  EXPECT_EQ(out.read()[0], 20'000);
}

TEST_P(OnDevice, SumsIntoAWiderType) {
  const std::vector<std::int32_t> integers(50'001, INT32_MIN + 1);
  for (const char* strategy : {"tuned", GetParam() == "host" ? "" : "tree"}) {
    EXPECT_EQ(answer<std::int64_t>({Op::sum, Type::i32, 50'001, Type::i64, strategy}, integers),
              std::int64_t{INT32_MIN + 1} * 50'001);
  }
  EXPECT_EQ(answer<std::uint64_t>({Op::sumsq, Type::u32, {2, 2}, Type::u64},
                                  std::vector<std::uint32_t>{UINT32_MAX, 9, 2}),
            std::uint64_t{UINT32_MAX} * UINT32_MAX + 4);
  std::vector<float> floats(50'001, 0x1p-40F);
  floats[17] = 1;
  for (const char* strategy : {"exact", "compensated", "tuned"}) {
    EXPECT_EQ(answer<double>({Op::sum, Type::f32, 50'001, Type::f64, strategy}, floats),
              1 + 50'000 * 0x1p-40);
  }
  EXPECT_EQ(
      answer<double>({Op::sumsq, Type::f16, 2, Type::f64}, std::vector<std::uint16_t>{0x3c00, 1}),
      1 + 0x1p-48);
}

TEST_P(OnDevice, ReducesNoElementsFromNoMemory) {
  for (const auto& [strategy, params] : strategies()) {
    Memory<float> out(queue(), {7});
    Plan(queue(), {Op::sum, Type::f32, 0, {}, strategy, params})
        .enqueue(queue(), ArrayView(), out.view());
    EXPECT_EQ(out.read()[0], 0) << strategy;
  }
}

TEST_P(OnDevice, OnePlanAndOneQueueServeSeveralThreads) {
  constexpr std::size_t kN = 100'000;
  constexpr std::size_t kRounds = 25;
  for (const auto& [strategy, params] : strategies()) {
    const Plan plan(queue(), {Op::sum, Type::f32, kN, {}, strategy, params});
    const auto call = [&](float value) {
      Memory<float> x(queue(), std::vector<float>(kN, value));
      Memory<float> out(queue(), std::vector<float>(kRounds));
      for (std::size_t k = 0; k < kRounds; ++k) plan.enqueue(queue(), x.view(), out.view(k, 1));
      EXPECT_THAT(out.read(), testing::Each(value * kN));
    };
    for (auto& thread :
         std::array{std::thread(call, 1), std::thread(call, 2), std::thread(call, 3)}) {
      thread.join();
    }
  }
}

TEST_P(OnDevice, IsRightInAnyFloatingPointModeAndLeavesItAsItWas) {
  constexpr std::size_t kCount = 300'000;
  std::vector<float> elements(kCount);
  elements.front() = 1;
  elements.back() = 0x1p-30F;
  Memory<float> near_one(queue(), elements);
  Memory<float> tiny(queue(), std::vector<float>(kCount, 0x1p-149F));

  std::fenv_t original;
  std::fegetenv(&original);
  for (const bool unusual : {false, true}) {
    Memory<float> out(queue(), std::vector<float>(7));
    std::size_t next = 0;
    const auto reduce = [&](Op op, const char* strategy, Memory<float>& x) {
      Plan(queue(), {op, Type::f32, kCount, {}, strategy})
          .enqueue(queue(), x.view(), out.view(next++, 1));
      queue().wait();
    };
    std::feclearexcept(FE_ALL_EXCEPT);
    std::feraiseexcept(FE_OVERFLOW);  // on x86, in the x87 unit
    const int raised = std::fetestexcept(FE_ALL_EXCEPT);
    if (unusual) {
      std::fesetround(FE_UPWARD);
#ifdef __x86_64__
      _mm_setcsr(_mm_getcsr() | 0x8040);  // flush subnormal results and operands
#endif
    }
    const char* folds_on_host = GetParam() == "host" ? "compensated" : "tree";
    for (const char* strategy : {"exact", "tuned", folds_on_host}) {
      reduce(Op::sum, strategy, tiny);
      reduce(Op::sum, strategy, near_one);
    }
    reduce(Op::nrm2, "tuned", near_one);
    EXPECT_EQ(std::fegetround(), unusual ? FE_UPWARD : FE_TONEAREST);
    EXPECT_EQ(std::fetestexcept(FE_ALL_EXCEPT), raised);
#ifdef __x86_64__
    EXPECT_EQ(_mm_getcsr() & 0x8040, unusual ? 0x8040U : 0U);
#endif
    std::fesetenv(&original);
    constexpr float kSum = kCount * 0x1p-149F;
    EXPECT_THAT(out.read(), ElementsAre(kSum, 1, kSum, 1, kSum, 1, 1));
  }
}

INSTANTIATE_TEST_SUITE_P(Plan, OnDevice, testing::Values("host", "opencl:0", "cuda:0"),
                         [](const auto& test) {
                           return test.param.substr(0, test.param.find(':'));
                         });

}  // namespace
}  // namespace reducebench::test
