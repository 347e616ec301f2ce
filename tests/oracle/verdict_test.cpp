#include "oracle/verdict.h"

#include <gmock/gmock.h>

#include <cmath>

#include "../inputs/elements.h"

namespace rb {
namespace {

using enum Status;
using testing::HasSubstr;

Value f32(float number) { return Value::of(Type::f32, number); }
Value index(std::int64_t number) { return Value::of(Type::i64, number); }

Verdict verdict(Op op, const std::vector<float>& x, Value got, const Rules& rules = {},
                double tolerance = kDefaultTolerance) {
  const Problem problem{op, Type::f32, x.size()};
  const auto source = source_from(Type::f32, x);
  return judge(problem, *source, truth(problem, {source}), got, rules, tolerance);
}

TEST(Verdict, MeasuresErrorAgainstTheUnroundedResult) {
  const auto nearest = verdict(Op::sum, {1, 0x1p-25F}, f32(1));
  EXPECT_EQ(nearest.status, ok);
  EXPECT_EQ(nearest.ulp_error, 0.25);
  const auto off = verdict(Op::sum, {1, 1}, f32(2 + 0x3p-22F));
  EXPECT_EQ(off.ulp_error, 3);
  EXPECT_EQ(off.relative_error, 0x3p-23);
  EXPECT_EQ(verdict(Op::sum, {1, -1}, f32(0)).relative_error, 0);
  EXPECT_FALSE(verdict(Op::sum, {1, -1}, f32(1e-7F)).relative_error);
  EXPECT_FALSE(verdict(Op::sum, {INFINITY}, f32(INFINITY)).ulp_error);
}

TEST(Verdict, AllowsTheToleranceTimesTheMagnitudesAndNoMore) {
  EXPECT_EQ(verdict(Op::sum, {1.5, -0.5}, f32(1 + 2000 * 0x1p-23F)).status, ok);
  const auto beyond = verdict(Op::sum, {1.5, -0.5}, f32(1 + 2001 * 0x1p-23F));
  EXPECT_EQ(beyond.status, inaccurate);
  EXPECT_THAT(beyond.reason, HasSubstr("got 1.0002385, expected 1"));
  EXPECT_EQ(verdict(Op::sum, {1}, f32(1 + 0x1p-23F), {}, 0.5).status, inaccurate);
  EXPECT_EQ(verdict(Op::nrm2, {3, 4}, f32(5.01F)).status, inaccurate);
  EXPECT_EQ(verdict(Op::sum, {0x40p-149F, 0}, f32(0x42p-149F)).status, ok);
  EXPECT_EQ(verdict(Op::sum, {0x40p-149F, 0}, f32(0x43p-149F)).status, inaccurate);
}

TEST(Verdict, NeedsACorrectDigitAndTheSameKindOfNumber) {
  EXPECT_THAT(verdict(Op::sum, {1e30F, 1, -1e30F}, f32(0)).reason, HasSubstr("no correct digit"));
  EXPECT_EQ(verdict(Op::sumsq, {1e-30F}, f32(0)).status, ok);
  EXPECT_EQ(verdict(Op::sum, {3e38F, 3e38F, -3e38F}, f32(INFINITY)).status, inaccurate);
  EXPECT_EQ(verdict(Op::sum, {INFINITY}, f32(-INFINITY)).status, inaccurate);
  EXPECT_EQ(verdict(Op::sum, {NAN}, f32(1)).status, inaccurate);
  EXPECT_EQ(verdict(Op::sum, {NAN}, f32(-NAN)).status, ok);
}

TEST(Verdict, NeverReportsAnInfiniteError) {
  const auto x = source_from<double>(Type::f64, {5e-324});
  const Problem problem{Op::sum, Type::f64, 1};
  const auto huge = judge(problem, *x, truth(problem, {x}), Value::of(Type::f64, 1e308), {});
  EXPECT_TRUE(std::isfinite(huge.ulp_error.value()) && std::isfinite(huge.relative_error.value()));
}

TEST(Verdict, WantsEveryBitWhereNothingMayRound) {
  EXPECT_EQ(verdict(Op::max, {1}, f32(1 + 0x1p-23F)).status, wrong);
  EXPECT_EQ(verdict(Op::sum, {1}, f32(1 + 0x1p-23F), {.correctly_rounded = true}).status, wrong);
  EXPECT_EQ(verdict(Op::sum, {-0.0F}, f32(-0.0F), {.correctly_rounded = true}).status, wrong);
  const auto x = source_from<std::int64_t>(Type::i64, {1LL << 60});
  const Problem problem{Op::sum, Type::i64, 1};
  EXPECT_EQ(judge(problem, *x, truth(problem, {x}), index((1LL << 60) + 1), {}).status, wrong);
}

TEST(Verdict, CallsAnUnwrittenOutputWrong) {
  const auto poison = Value::of(Type::f32, kPoisonWord);
  EXPECT_EQ(verdict(Op::sum, {1}, poison).status, wrong);
  EXPECT_EQ(verdict(Op::sum, {NAN}, poison).status, ok);
  EXPECT_EQ(verdict(Op::argmax, {NAN}, {Type::i64, kPoisonBits}, {.nan_undefined = true}).status,
            wrong);
}

TEST(Verdict, WaivesOnlyWhatTheRulesName) {
  const std::vector<float> x = {1, -4, 4, 2};
  const Rules ties{.any_tied_index = true};
  EXPECT_EQ(verdict(Op::iamax, x, index(3)).status, wrong);
  EXPECT_EQ(verdict(Op::iamax, x, index(3), ties).status, ok);
  EXPECT_EQ(verdict(Op::iamax_last, x, index(2), ties).status, ok);
  EXPECT_EQ(verdict(Op::argmin, {0, 1, -0.0F}, index(2), ties).status, ok);
  for (const int other : {-1, 0, 1, 4, 5}) {
    EXPECT_EQ(verdict(Op::iamax, x, index(other), ties).status, wrong) << other;
  }
  EXPECT_EQ(verdict(Op::max, {1, NAN}, f32(1)).status, wrong);
  EXPECT_EQ(verdict(Op::max, {1, NAN}, f32(1), {.nan_undefined = true}).status, ok);
  EXPECT_EQ(verdict(Op::max, {1, 2}, f32(1), {.nan_undefined = true}).status, wrong);
  EXPECT_EQ(verdict(Op::max, {0, -0.0F}, f32(-0.0F)).status, wrong);
  EXPECT_EQ(verdict(Op::max, {0, -0.0F}, f32(-0.0F), {.zeros_unordered = true}).status, ok);
}

TEST(Poison, FillsTheWholeResult) {
  EXPECT_TRUE(is_poison(Value::of(Type::i32, kPoisonWord)));
  EXPECT_TRUE(is_poison(Value::of(Type::f64, kPoisonBits)));
  EXPECT_FALSE(is_poison(Value::of(Type::i64, std::uint64_t{kPoisonWord})));
  EXPECT_TRUE(std::isnan(Value::of(Type::f64, kPoisonBits).to_double()));
}

}  // namespace
}  // namespace rb
