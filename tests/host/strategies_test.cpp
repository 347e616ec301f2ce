#include <gmock/gmock.h>

#include "backends/host/isa.h"
#include "core/names.h"
#include "host_input.h"
#include "inputs/generator.h"

namespace rb::test {
namespace {

using testing::HasSubstr;

std::shared_ptr<Reducer> prepared(std::uint64_t n, const Params& params) {
  return std::get<0>(strategy("tuned").prepare({Op::sum, Type::f32, n}, host_device(), params));
}

std::optional<Skip> refusal(const Params& params) {
  return strategy("tuned").refusal({Op::sum, Type::f32, 10}, host_device().info(), params);
}

TEST(HostParameters, ThreadsFollowTheSizeUnlessChosen) {
  EXPECT_EQ(prepared(1000, {})->params.at("THREADS"), "1");
  EXPECT_EQ(prepared(1 << 30, {{"THREADS", "AUTO"}})->params.at("THREADS"),
            std::to_string(host_device().info().limits.compute_units));
  EXPECT_EQ(prepared(1000, {{"THREADS", "5"}})->params.at("THREADS"), "5");
}

TEST(HostParameters, TheResultNamesTheInstructionSet) {
  EXPECT_EQ(prepared(10, {})->params.at("ISA"), name_of(host::available_isas().front()));
  const auto portable = prepared(10, {{"ISA", "Portable"}});
  EXPECT_EQ(portable->params.at("ISA"), "portable");
  EXPECT_THAT(portable->notes.at("simd"), HasSubstr("portable loop"));
}

TEST(HostParameters, MalformedValuesAreUsageErrors) {
  for (const char* threads : {"0", "-1", "2.5", "many", ""}) {
    EXPECT_THROW(refusal({{"THREADS", threads}}), UsageError) << threads;
  }
  EXPECT_THAT(
      [] {
        refusal({{"ISA", "mmx\n"}});
      },
      testing::ThrowsMessage<UsageError>(
          testing::AllOf(HasSubstr("avx2"), testing::Not(HasSubstr("\n")))));
}

TEST(HostParameters, UnavailableValuesAreSkipped) {
  EXPECT_TRUE(refusal({{"ISA", "neon"}}) || refusal({{"ISA", "AVX2"}}));
  EXPECT_THAT(refusal({{"THREADS", "1000000"}}).value().reason, HasSubstr("limit"));
}

TEST(HostParameters, EveryCandidateRuns) {
  for (const Parameter& parameter : strategy("tuned").parameters({}, host_device().info(), {})) {
    EXPECT_FALSE(refusal({{parameter.name, parameter.default_value}}));
    for (const auto& value : parameter.candidates) EXPECT_FALSE(refusal({{parameter.name, value}}));
  }
}

TEST(HostStrategies, CoverWhatTheyPromise) {
  const auto covered = [](std::string_view name) {
    int count = 0;
    for (const Operator& op : kOperators) {
      for (const TypeInfo& type : kTypes) {
        count += strategy(name).refusal({op.id, type.id, 10}, host_device().info(), {}) ? 0 : 1;
      }
    }
    return count;
  };
  EXPECT_EQ(covered("tuned"), 7 * 8 + 4 * 6 + 3 * 4 + 10 * 4);
  EXPECT_EQ(covered("compensated"), 5 * 4);
  EXPECT_EQ(covered("exact"), 11 * 4 + 6);
  EXPECT_EQ(covered("std_accumulate"), 5 * 6 + 2 + 3 * 4);
}

TEST(HostStrategies, TakeEachOfManySharesOnce) {
  const Problem problem{Op::sum, Type::u64, 2'000'003};
  const Sources sources = generate(Distribution::uniform, problem, 1);
  const Value expected = truth(problem, sources).value;
  HostInput input(problem, sources);
  for (const Params& params : shapes({2, 3, 7})) {
    EXPECT_EQ(input.run(strategy("tuned"), params), expected) << describe(problem, params);
  }
}

TEST(HostStrategies, StrideAndOffsetDoNotChangeTheBits) {
  const Problem plain{Op::dot, Type::f64, 30'011};
  const Sources sources = generate(Distribution::normal, plain, 1);
  HostInput contiguous(plain, sources);
  HostInput strided({plain.op, plain.type, {plain.n(), 3, 1}}, sources);
  for (const Params& params : shapes({1, 2, 7})) {
    EXPECT_EQ(strided.run(strategy("tuned"), params), contiguous.run(strategy("tuned"), params));
  }
}

}  // namespace
}  // namespace rb::test
