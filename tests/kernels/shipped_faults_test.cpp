// Each kind of fault that a reduction library has shipped, on every strategy that can express it.
#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <numeric>

#include "core/machine.h"
#include "core/text.h"
#include "inputs/generator.h"
#include "inputs/input_file.h"
#include "oracle/pattern.h"
#include "rig.h"

namespace rb::test {
namespace {

using Numbers = std::vector<double>;

constexpr double kInf = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

Numbers one_to(std::size_t last) {
  Numbers numbers(last);
  std::iota(numbers.begin(), numbers.end(), 1);
  return numbers;
}

// All zeros but the last element, without the memory.
SourcePtr ends_in_one(std::uint64_t size) {
  return std::make_shared<Source>(Type::f16, size, [=](std::uint64_t first, auto out) {
    std::ranges::fill(out, std::byte{0});
    if (first + out.size() / 2 == size) out.back() = std::byte{0x3c};
  });
}

class ShippedFault : public OnBackend {
 protected:
  Outcome reduce(const Strategy& strategy, Op op, Type type, const Numbers& numbers,
                 const Params& params = {}, std::int64_t stride = 1, std::uint64_t offset = 0) {
    const SourcePtr x = strided(source_of_numbers(type, numbers), stride, 0);
    return rig->reduce(strategy, {op, type, {x->size(), stride, offset}},
                       {x, info(op).inputs() == 2 ? x : nullptr}, params);
  }

  // Every strategy gives `answer`. Only those for a few operators may skip.
  void expect(Op op, Type type, const Numbers& numbers, const std::string& answer,
              std::int64_t stride = 1, std::uint64_t offset = 0) {
    for (const auto& strategy : rig->strategies()) {
      const std::string& name = strategy->info().name;
      SCOPED_TRACE(fmt::format("{} of {} elements by {}", info(op).name, numbers.size(), name));
      const Outcome outcome = reduce(*strategy, op, type, numbers, {}, stride, offset);
      const bool is_float_sum = info(op).family == Family::additive && !is_integer(type);
      if (name == "exact" ? !has_exact_form(op, type) : name == "compensated" && !is_float_sum) {
        EXPECT_EQ(outcome.status, Status::skipped);
      } else {
        EXPECT_EQ(outcome.value, answer) << outcome.reason;
      }
    }
  }

  void expect_norm(Type type, const Numbers& numbers, double answer) {
    const double epsilon = type == Type::f32 ? 0x1p-23 : 0x1p-52;
    for (const auto& strategy : rig->strategies()) {
      const Outcome outcome = reduce(*strategy, Op::nrm2, type, numbers);
      if (outcome.status == Status::skipped) continue;
      EXPECT_NEAR(*parse_number<double>(*outcome.value) / answer, 1, 4 * epsilon)
          << strategy->info().name;
    }
  }

  std::string sum_by(const std::string& strategy, const Numbers& numbers) {
    return reduce(*rig->strategy(strategy), Op::sum, Type::f32, numbers).value.value_or("");
  }
};

TEST_P(ShippedFault, RaceOnOneCell) {
  expect(Op::dot, Type::i32, one_to(100), "338350");
  expect(Op::dot, Type::f32, Numbers(1 << 20, 1), "1048576");
}

TEST_P(ShippedFault, AtomicsLostBetweenGroups) {
  expect(Op::sum, Type::i32, Numbers(65536, 1), "65536");
}

// single_pass folds twice with a large accumulator, so a compiler would rather not inline the fold.
TEST_P(ShippedFault, LocalMemorySharedBetweenGroups) {
  const StrategyPtr strategy = rig->strategy("single_pass");
  if (!strategy) GTEST_SKIP() << "the host has no local memory";
  for (int round = 0; round < 30; ++round) {
    ASSERT_EQ(reduce(*strategy, Op::argmin, Type::f32, one_to(1 << 17)).value, "0");
    ASSERT_EQ(reduce(*strategy, Op::argmax, Type::f32, one_to(1 << 17)).value, "131071");
  }
}

TEST_P(ShippedFault, TailOfALaterPass) { expect(Op::sum, Type::f32, Numbers(4097, 1), "4097"); }

TEST_P(ShippedFault, GroupSizeNotAPowerOfTwo) {
  for (const auto& strategy : rig->strategies()) {
    for (const char* size : {"1", "5", "33"}) {
      const Params params = {{"GROUP_SIZE", size}, {"SHAPE", "grid"}};
      EXPECT_EQ(reduce(*strategy, Op::sum, Type::f32, one_to(10), params).value, "55")
          << strategy->info().name << " in groups of " << size;
    }
  }
}

TEST_P(ShippedFault, FewerItemsThanThreads) {
  expect(Op::sum, Type::f32, {1.5, 1.5}, "3");
  expect(Op::sum, Type::f32, {7}, "7");
}

TEST_P(ShippedFault, EmptyInputLeavesTheOutputUnwritten) {
  expect(Op::sum, Type::f32, {}, "0");
  expect(Op::iamax, Type::f32, {}, "0");
  expect(Op::argmax, Type::f32, {}, "-1");
  expect(Op::min, Type::f32, {}, "inf");
}

TEST_P(ShippedFault, SmallestNormalAsTheStartingMaximum) {
  expect(Op::iamax, Type::f32, {0, 0, 0}, "1");
  expect(Op::iamax, Type::f32, {0, 1e-42, 0}, "2");
  expect(Op::max, Type::f32, {-3, -1}, "-1");
}

TEST_P(ShippedFault, ZeroAsTheStartingMinimum) { expect(Op::min, Type::f32, {9, 8}, "8"); }

TEST_P(ShippedFault, FiniteIdentity) {
  expect(Op::min, Type::f32, Numbers(10, kInf), "inf");
  expect(Op::argmax, Type::f32, {-kInf}, "0");
}

TEST_P(ShippedFault, Ties) {
  Numbers cycle(2000);
  for (std::size_t i = 0; i < cycle.size(); ++i) cycle[i] = static_cast<double>(i % 3);
  expect(Op::argmin, Type::f32, {0, 1, 2, 3, 0}, "0");
  expect(Op::argmax, Type::f32, cycle, "2");
  expect(Op::argmax, Type::f32, {-0.0, 0.0}, "0");
  expect(Op::iamax, Type::f32, {1, -4, 4, 2}, "2");
  expect(Op::iamax_last, Type::f32, {1, -4, 4, 2}, "3");
}

TEST_P(ShippedFault, StrideLeaksIntoTheIndex) { expect(Op::iamax, Type::f32, one_to(28), "14", 2); }

TEST_P(ShippedFault, OnlyTheRealPartCompared) { expect(Op::iamax, Type::c64, {2, 0, 1, 5}, "2"); }

TEST_P(ShippedFault, NanDropped) {
  expect(Op::max, Type::f32, {kNan, kNan}, "nan");
  expect(Op::max, Type::f32, {1, kNan, 2}, "nan");
  expect(Op::max, Type::f32, {1, -kNan, 2}, "nan");
  expect(Op::iamax, Type::f32, {5, kNan, kInf, 8}, "2");
  expect(Op::iamax_last, Type::f32, {5, kNan, kInf, kNan}, "2");
}

TEST_P(ShippedFault, FloatMaximumThroughIntegerAtomics) {
  expect(Op::max, Type::f32, {-2, -1}, "-1");
  expect(Op::max, Type::f32, {-0.0, -1}, "-0");
  expect(Op::max, Type::f32, {-0.0, 0.0}, "0");
}

TEST_P(ShippedFault, NormOverflowsOrUnderflows) {
  expect_norm(Type::f32, {1e20, 1, 1}, 1e20);
  expect_norm(Type::f64, {3e-300, 4e-300}, 5e-300);
  expect(Op::nrm2, Type::f32, {-kInf, 0}, "inf");
}

TEST_P(ShippedFault, TotalStallsAtTwoToThe24) {
  const Problem problem{Op::sum, Type::f32, 20'000'000};
  for (const auto& strategy : rig->strategies()) {
    const Outcome outcome =
        rig->reduce(*strategy, problem, generate(Distribution::ones, problem, 1));
    if (strategy->info().name == "tuned" || outcome.status != Status::inaccurate) {
      EXPECT_EQ(outcome.value, "20000000") << strategy->info().name;
    }
  }
}

TEST_P(ShippedFault, Cancellation) {
  EXPECT_EQ(sum_by("exact", {1e30, 1, -1e30}), "1");
  EXPECT_EQ(sum_by("exact", {3e38, 3e38, -3e38}), "3e+38");
}

TEST_P(ShippedFault, RoundingTwice) {
  EXPECT_EQ(sum_by("exact", {1, 0x1p-24, 0x1p-100}), "1.0000001");
}

TEST_P(ShippedFault, MisalignedVectorLoad) {
  for (const std::uint64_t offset : {1, 2, 3}) {
    expect(Op::sum, Type::f32, one_to(1000), "500500", 1, offset);
    expect(Op::dot, Type::i32, one_to(100), "338350", 1, offset);
    expect(Op::iamax, Type::f32, one_to(1000), "1000", 1, offset);
  }
}

TEST_P(ShippedFault, CountsBeyond32Bits) {
  if (!environment("REDUCEBENCH_TEST_LARGE")) {
    GTEST_SKIP() << "takes 8 GiB: set REDUCEBENCH_TEST_LARGE=1 to run it";
  }
  const Problem problem{Op::argmax, Type::f16, (std::uint64_t{1} << 32) + 5};
  if (const auto reason = why_no_room(rig->info(), InputLayout(problem).total_bytes())) {
    GTEST_SKIP() << *reason;
  }
  for (const char* name : {"tuned", "two_pass"}) {
    if (!rig->strategy(name)) continue;
    const Sources sources{ends_in_one(problem.n()), nullptr};
    EXPECT_EQ(rig->reduce(*rig->strategy(name), problem, sources).value, "4294967300") << name;
  }
}

TEST_P(ShippedFault, CompensationOptimisedAway) {
  Numbers numbers((1 << 20) + 1, 0x1p-30);
  numbers[0] = 1;
  EXPECT_EQ(sum_by("compensated", numbers), "1.0009766");
}

INSTANTIATE_TEST_SUITE_P(On, ShippedFault,
                         testing::Values(Backend::host, Backend::opencl, Backend::cuda),
                         backend_name);

}  // namespace
}  // namespace rb::test
