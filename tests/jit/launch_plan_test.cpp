#include "jit/launch_plan.h"

#include <gmock/gmock.h>

#include "core/names.h"
#include "jit/expression.h"

namespace rb {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

const DeviceInfo kPlainGpu{
    .backend = Backend::opencl,
    .kind = "gpu",
    .limits = {.compute_units = 10, .max_group_size = 256, .local_memory_bytes = 32 << 10}};

std::optional<Formula> formula_of(std::string_view text) {
  return evaluate(text, [](const std::string& name) {
    return name == "n" ? std::optional(Formula(1000, "n")) : std::nullopt;
  });
}

std::optional<std::int64_t> value_of(std::string_view text) {
  const auto formula = formula_of(text);
  return formula ? std::optional(formula->value) : std::nullopt;
}

LaunchPlan plan(std::string_view text, const Params& params = {}) {
  return plan_launch({"mine.cl", std::string(text)}, {Op::sum, Type::f32, 1000}, kPlainGpu, params);
}

std::optional<std::string> refusal(const std::string& strategy, const Problem& problem,
                                   const Params& params = {}) {
  return plan_launch(embedded_file("strategies/" + strategy + ".cl"), problem, kPlainGpu, params)
      .refusal;
}

TEST(Expression, FollowsThePrecedenceOfC) {
  EXPECT_EQ(value_of("1 + 2 * 3 - 8 / 2 / 2"), 5);
  EXPECT_EQ(value_of("!0 && 2 <= 1 || n % 7 == 6"), 1);
  EXPECT_EQ(value_of("n < 10 ? 1 : n < 10000 ? -(2) : 3"), -2);
  EXPECT_EQ(value_of("max(ceil_div(n, 256), min(1, 2)) + log2(power_of_two_above(n))"), 14);
}

TEST(Expression, WorksOutItsConstantPartsAndKeepsTheRest) {
  EXPECT_EQ(formula_of("0 ? 1 : n * (2 + 2)")->text, "n * 4");
  EXPECT_EQ(formula_of("(n + 1) * (n - (n - 2)) / min(8, 16)")->text,
            "(n + 1) * (n - (n - 2)) / 8");
  EXPECT_EQ(formula_of("(n < 5 ? 1 : 2) + -(-n)")->text, "(n < 5 ? 1 : 2) + -(-n)");
}

TEST(Expression, RefusesWhatItDoesNotUnderstand) {
  for (const char* text : {"", "m", "1 / 0", "1 << 2", "(1", "1 2", "min(1)", "1.5", "1 & 1"}) {
    EXPECT_EQ(value_of(text), std::nullopt) << text;
  }
  EXPECT_EQ(value_of(std::string(100'000, '(')), std::nullopt);
}

TEST(LaunchPlan, WorksOutPassesForThisSizeAndForAny) {
  const LaunchPlan made = plan(
      "//@ param WIDTH = UNITS * 4 | 8 40 | items\n"
      "//@ let groups = ceil_div(n, WIDTH)\n"
      "//@ pass go | groups | WIDTH\n");
  EXPECT_EQ(made.params, (Params{{"WIDTH", "40"}}));
  EXPECT_EQ(made.passes.at(0).groups.value, 25);
  EXPECT_EQ(made.variables.at(0).second.text, "ceil_div(n, 40)");
}

TEST(LaunchPlan, HeedsOnlyLiveBranches) {
  constexpr std::string_view kText =
      "//@ param WAY = left | left right | way\n"
      "#if WAY_RIGHT\n//@ needs 0 | went right\nint right;\n#else\nint left;\n#endif\n";
  EXPECT_EQ(plan(kText).refusal, std::nullopt);
  EXPECT_THAT(plan(kText).source, Not(HasSubstr("int right;")));
  EXPECT_THAT(plan(kText).source, HasSubstr("#line 6 \"mine.cl\"\nint left;"));
  EXPECT_EQ(plan(kText, {{"WAY", "Right"}}).refusal, "went right");
}

TEST(LaunchPlan, LeavesTheCompilersOwnMacrosToIt) {
  EXPECT_THAT(plan("#if 0\na\n#elif __FAST_RELAXED_MATH__\nb\n#else\nc\n#endif\n").source,
              HasSubstr("#if __FAST_RELAXED_MATH__\nb\n#else\nc\n#endif"));
}

TEST(LaunchPlan, NamesTheLineOfABadDirective) {
  EXPECT_THAT([] { plan("\n//@ let a = grups\n"); },
              ThrowsMessage<BuildError>(HasSubstr("mine.cl:2: cannot work out 'grups'")));
  EXPECT_THAT([] { plan("//@ needs HAS_F46 | no f64\n"); },
              ThrowsMessage<BuildError>(HasSubstr("nothing defines HAS_F46")));
  EXPECT_EQ(plan("//@ needs HAS_F64 | no f64\n").refusal, "no f64");
  EXPECT_THROW(plan("#if 1\n"), BuildError);
}

TEST(LaunchPlan, RefusesMalformedParameters) {
  for (const char* value : {"0", "-1", "many", "1e3", "99999999999"}) {
    EXPECT_THROW(refusal("tree", {}, {{"GROUP_SIZE", value}}), UsageError) << value;
  }
  EXPECT_THAT(
      [] {
        refusal("tree", {}, {{"LADDER", "up"}});
      },
      ThrowsMessage<UsageError>(HasSubstr("interleaved, sequential")));
}

TEST(LaunchPlan, SaysWhatTheDeviceLacks) {
  EXPECT_EQ(refusal("tuned", {Op::sum, Type::f64}), "the device has no f64");
  EXPECT_EQ(refusal("atomic", {Op::sum, Type::i64}), "the device has no 64-bit atomics");
  EXPECT_THAT(*refusal("single_pass", {}), HasSubstr("no fence"));
  EXPECT_THAT(*refusal("tree", {}, {{"GROUP_SIZE", "512"}}), HasSubstr("limit of 256"));
  EXPECT_THAT(*refusal("tuned", {}, {{"FINISH", "mailbox"}}), HasSubstr("NVIDIA"));
}

TEST(LaunchPlan, KeepsToTheWorkItemsThatRocmLaunches) {
  DeviceInfo rocm = kPlainGpu;
  rocm.vendor = "Advanced Micro Devices, Inc.";
  const auto refusal_of = [](const DeviceInfo& device, std::uint64_t n) {
    return plan_launch({"mine.cl", "//@ pass go | n / 256 | 256\n"}, {Op::sum, Type::f32, n},
                       device, {})
        .refusal;
  };
  EXPECT_EQ(refusal_of(rocm, (1ULL << 32) - 256), std::nullopt);
  EXPECT_THAT(refusal_of(rocm, 1ULL << 32), testing::Optional(HasSubstr("2^32 work-items")));
  EXPECT_EQ(refusal_of(kPlainGpu, 1ULL << 32), std::nullopt);
}

TEST(LaunchPlan, TunedAndTwoPassNeedNothingButTheType) {
  for (const Operator& op : kOperators) {
    for (const TypeInfo& type : kTypes) {
      if (!is_defined(op.id, type.id) || type.arithmetic == Type::f64) continue;
      EXPECT_EQ(refusal("tuned", {op.id, type.id, 1ULL << 33}), std::nullopt);
      EXPECT_EQ(refusal("two_pass", {op.id, type.id, 1ULL << 33}), std::nullopt);
    }
  }
}

}  // namespace
}  // namespace rb
