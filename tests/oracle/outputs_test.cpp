#include <gmock/gmock.h>

#include <atomic>
#include <cmath>

#include "../inputs/elements.h"
#include "inputs/generator.h"
#include "oracle/arrangement.h"
#include "oracle/envelope.h"
#include "oracle/outputs_judge.h"
#include "oracle/truths.h"

namespace rb {
namespace {

using testing::HasSubstr;
using Counts = std::vector<std::uint64_t>;

// Each output's truth must be that of its own elements, gathered one by one.
void expect_truths_of_gathered_elements(const Problem& problem, const Counts& cuts = {}) {
  SCOPED_TRACE(describe(problem) + " " + std::to_string(problem.outputs()));
  const Sources sources = generate(Distribution::normal, problem, 1);
  std::vector<Value> values(problem.outputs());
  std::atomic<std::uint64_t> seen = 0;
  for_each_truth(problem, {problem, cuts.empty() ? nullptr : offsets_from(Type::u32, cuts)},
                 sources, [&](std::uint64_t first, std::span<const Expected> truths) {
                   for (const Expected& one : truths) values[first++] = one.value;
                   seen += truths.size();
                 });
  ASSERT_EQ(seen, problem.outputs());

  const std::array arrays = {elements<float>(sources.x), elements<float>(sources.y)};
  const std::uint64_t width = problem.width();
  for (std::uint64_t k = 0; k < problem.outputs(); ++k) {
    const auto first = cuts.empty() ? k / width * problem.length() * width + k % width : cuts[k];
    const auto gathered = [&](const std::vector<float>& array) {
      std::vector<float> own(cuts.empty() ? problem.length() : cuts[k + 1] - first);
      for (std::size_t i = 0; i < own.size(); ++i) own[i] = array[first + i * width];
      return source_from(Type::f32, own);
    };
    ASSERT_EQ(
        values[k],
        truth(problem, {gathered(arrays[0]), sources.y ? gathered(arrays[1]) : nullptr}).value)
        << k;
  }
}

TEST(Truths, AreThoseOfEachOutputAlone) {
  for (const Op op : {Op::dot, Op::argmax, Op::var}) {
    for (const Counts& shape : {Counts{4500, 3, 1},
                                {3, 0, 1},
                                {300, 700, 1},
                                {2, 140'001, 1},
                                {1, 3, 4500},
                                {700, 5, 3},
                                {2, 2100, 70},
                                {2, 70'001, 3}}) {
      expect_truths_of_gathered_elements(
          {op, Type::f32, Geometry::along(shape, 1), false, op == Op::var ? 1U : 0U});
    }
    const Counts cuts = {3, 3, 10, 600, 600, 40'000, 40'001, 300'000, 300'000};
    expect_truths_of_gathered_elements({op, Type::f32, Geometry::segments(300'007, 8, Type::u32)},
                                       cuts);
  }
}

// Of rows of two.
Judgement judged(const std::vector<float>& x, const std::vector<float>& got, Op op = Op::sum,
                 const Rules& rules = {}) {
  const Problem problem{op, Type::f32, Geometry::along({got.size(), 2}, 1)};
  const Partition partition(problem, nullptr);
  const Sources sources{source_from(Type::f32, x)};
  OutputsJudge judge(problem, partition, sources.x, rules, kDefaultTolerance);
  for_each_truth(problem, partition, sources, [&](std::uint64_t first, auto truths) {
    judge.add(first, truths, std::as_bytes(std::span(got).subspan(first)).data());
  });
  return judge.finish().value();
}

TEST(OutputsJudge, DescribesTheWorstOutputAndTheNormOfAllErrors) {
  const Judgement found = judged({1, 2, 3, 1, 0, 0}, {3 + 0x1p-22F, 4 + 0x3p-21F, 0});
  EXPECT_EQ(found.verdict.status, Status::ok);
  EXPECT_EQ(found.output, 1);
  EXPECT_EQ(found.expected.text(), "4");
  EXPECT_EQ(found.verdict.ulp_error, 3);
  EXPECT_DOUBLE_EQ(found.verdict.relative_error.value(), std::hypot(0x1p-22, 0x3p-21) / 5);
}

TEST(OutputsJudge, HoldsEachOutputToItsOwnBound) {
  const Judgement found = judged({1e6, 1e6, 1, 1}, {2e6 + 100, 2.001F});
  EXPECT_EQ(found.verdict.status, Status::inaccurate);
  EXPECT_THAT(found.verdict.reason, HasSubstr("got 2.001, expected 2, at output 1"));
}

TEST(OutputsJudge, LetsAFewOutputsCancelButNotAll) {
  const float next = 1 + 0x1p-23F;
  EXPECT_EQ(judged({next, -1, 1, 1}, {0, 2}).verdict.status, Status::ok);
  EXPECT_THAT(judged({next, -1, next, -1}, {0, 0}).verdict.reason, HasSubstr("no correct digit"));
  EXPECT_THAT(judged({1e6, -1e6, 1, 0}, {1, 1}).verdict.reason, HasSubstr("no correct digit"));
}

TEST(OutputsJudge, TellsPoisonAndOtherNansFromTheRightOne) {
  const std::vector<float> x = {1, 1, NAN, NAN};
  EXPECT_EQ(judged(x, {1, -NAN}, Op::nanmean).verdict.status, Status::ok);
  EXPECT_THAT(judged(x, {1, std::bit_cast<float>(kPoisonWord)}, Op::nanmean).verdict.reason,
              HasSubstr("unwritten"));
  EXPECT_EQ(judged(x, {1, NAN}, Op::nanmean, {.correctly_rounded = true}).verdict.status,
            Status::ok);
  EXPECT_THAT(judged(x, {1, -NAN}, Op::nanmean, {.correctly_rounded = true}).verdict.reason,
              HasSubstr("NaN 0xffc00000"));
}

TEST(Envelope, HoldsTheExtremesOfEachOutput) {
  Envelope envelope;
  for (const auto& call : {std::array{1.0, -2.0}, {3.0, -1.0}, {-0.5, -4.0}})
    envelope.widen(Type::f64, std::as_bytes(std::span(call)));
  EXPECT_THAT(elements<double>(source_from_bytes(Type::f64, envelope.least)),
              testing::ElementsAre(-0.5, -4));
  EXPECT_THAT(elements<double>(source_from_bytes(Type::f64, envelope.greatest)),
              testing::ElementsAre(3, -1));
}

}  // namespace
}  // namespace rb
