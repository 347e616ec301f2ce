// Verification can fail: each of these kernels has one classic fault.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "inputs/generator.h"
#include "jit/kernel_strategy.h"
#include "measure/harness.h"
#include "measure/verification.h"
#include "rig.h"

namespace rb::test {
namespace {

using testing::HasSubstr;

// One item folds elements `first` up to `end`, and then does `ending`.
KernelStrategy serial_kernel(const std::string& first, const std::string& end,
                             const std::string& ending = "*(GLOBAL Answer*)out = finish(acc);") {
  const std::string text = fmt::format(R"(
    #define GROUP_SIZE 1
    #include "lib/reduction.h"
    //@ state 4
    //@ pass reduce | 1 | 1
    KERNEL(1) reduce(ARGUMENTS) {{
      const Arrays in = ARRAYS;
      Acc acc = identity();
      for (i64 i = {}; i < (i64)({}); ++i) {{
        acc = combine(acc, lift(in.x[i * (i64)stride], in.y[i * (i64)stride], i));
      }}
      {}
    }})",
                                       first, end, ending);
  return {{"broken", "", {Backend::opencl}}, {"broken.cl", text}};
}

Outcome verify(const Strategy& strategy, const Problem& problem) {
  return rig_for(Backend::opencl)
      ->reduce(strategy, problem, generate(Distribution::uniform, problem, 1), {}, true);
}

const Problem kLargeSum{Op::sum, Type::f32, (1 << 20) + 3};

TEST(BrokenKernel, TheSoundOnePasses) {
  EXPECT_TRUE(verify(serial_kernel("0", "n"), kLargeSum).stands());
}

TEST(BrokenKernel, RaceOnOneCellIsWrong) {
  if (rig_for(Backend::opencl)->info().limits.compute_units < 2) GTEST_SKIP() << "needs two cores";
  const KernelStrategy racy({"racy", "", {Backend::opencl}}, {"racy.cl", R"(
    #define GROUP_SIZE 64
    #include "lib/reduction.h"
    //@ pass reset | 1 | 1
    KERNEL(1) reset(ARGUMENTS) { *(GLOBAL Acc*)out = 0; }
    //@ pass reduce | ceil_div(n, 64) | 64
    KERNEL(64) reduce(ARGUMENTS) {
      const Arrays in = ARRAYS;
      *(volatile GLOBAL Acc*)out += fetch(in, item_id());
    })"});
  EXPECT_EQ(verify(racy, {Op::sum, Type::f32, 1 << 24}).status, Status::wrong);
}

TEST(BrokenKernel, StaleAnswerIsWrong) {
  const auto only_once = serial_kernel(
      "0", "n", "if (atomic_swap_32((GLOBAL u32*)state, 1u) == 0) *(GLOBAL Answer*)out = acc;");
  const Outcome outcome = verify(only_once, {Op::sum, Type::f32, 1000});
  EXPECT_EQ(outcome.status, Status::wrong);
  EXPECT_THAT(outcome.reason, HasSubstr("wrote no answer"));
}

TEST(BrokenKernel, DroppedTailIsWrong) {
  const auto whole_fours = serial_kernel("0", "n / 4 * 4");
  for (const Op op : {Op::sum, Op::dot, Op::asum, Op::nrm2, Op::max, Op::iamax}) {
    EXPECT_EQ(verify(whole_fours, {op, Type::f32, kLargeSum.n()}).status, Status::wrong)
        << info(op).name;
  }
}

TEST(BrokenKernel, ElementCountedTwiceIsWrong) {
  const auto twice =
      serial_kernel("0", "n", "*(GLOBAL Answer*)out = combine(acc, fetch(in, n / 2));");
  EXPECT_EQ(verify(twice, kLargeSum).status, Status::wrong);
}

TEST(BrokenKernel, ReadingOutsideTheInputIsWrong) {
  for (const Problem& problem : {kLargeSum, Problem{Op::sum, Type::i32, {1000, 3, 2}}}) {
    EXPECT_EQ(verify(serial_kernel("0", "n + 1"), problem).status, Status::wrong);
    EXPECT_EQ(verify(serial_kernel("-1", "n"), problem).status, Status::wrong);
  }
}

TEST(BrokenKernel, CompileErrorNamesTheFileAndLine) {
  const Outcome outcome = verify(serial_kernel("0", "undeclared"), kLargeSum);
  EXPECT_EQ(outcome.reason_code, Reason::build);
  EXPECT_THAT(outcome.reason, HasSubstr("broken.cl:9"));
}

TEST(BrokenKernel, FailsItsCheckWithWhatWasExpected) {
  const StrategyCheck check{"broken", Op::sum, Type::f32};
  InputBuffer& buffer = rig_for(Backend::opencl)->buffer();
  EXPECT_EQ(run_strategy_check(check, serial_kernel("0", "n"), buffer).status, CheckStatus::passed);

  const CheckOutcome tail = run_strategy_check(check, serial_kernel("0", "n / 4 * 4"), buffer);
  EXPECT_EQ(tail.status, CheckStatus::failed);
  EXPECT_THAT(tail.reason, HasSubstr("--size 1 "));
  EXPECT_EQ(tail.got, "0");

  const auto drops_nan = serial_kernel("0", "n", "*(GLOBAL Answer*)out = acc == acc ? acc : 0;");
  const CheckOutcome special = run_strategy_check(check, drops_nan, buffer);
  EXPECT_EQ(special.status, CheckStatus::failed);
  EXPECT_EQ(special.expected, "nan");
}

TEST(BrokenKernel, GoingWrongWhileTimedLeavesNoSpeed) {
  Catalogue catalogue;
  catalogue.add(std::make_shared<KernelStrategy>(serial_kernel(
      "0", "n", "*(GLOBAL Answer*)out = acc + (atomic_add_32((GLOBAL u32*)state, 1u) == 40);")));
  Heartbeat heartbeat;
  Harness harness(rig_for(Backend::opencl)->buffer().shared_device(), heartbeat);
  const CaseGroup group{{.type = Type::i32, .n = 100, .cold = false},
                        {{.strategy = "broken"}, {.strategy = "tuned"}}};
  const auto outcomes = harness.run(group, catalogue, {.iterations = 20}, {}).outcomes;
  EXPECT_EQ(outcomes[0].status, Status::wrong);
  EXPECT_EQ(outcomes[0].reason_code, Reason::mismatch);
  EXPECT_EQ(outcomes[0].repeatable, false);
  EXPECT_FALSE(outcomes[0].seconds);
  EXPECT_EQ(outcomes[1].repeatable, true);
  EXPECT_EQ(outcomes[1].repetitions.size(), 5);
}

}  // namespace
}  // namespace rb::test
