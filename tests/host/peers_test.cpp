#include <gmock/gmock.h>

#include "bare_openblas.h"
#include "host_input.h"
#include "inputs/generator.h"
#include "peers/peers.h"

namespace rb::test {
namespace {

using testing::HasSubstr;

std::string reason(std::string_view name, const Problem& problem) {
  return strategy(name).refusal(problem, host_device().info(), {}).value_or(Skip{}).reason;
}

TEST(HostPeers, AreListedWhetherBuiltOrNot) {
  std::vector<std::string> names;
  for (const auto& peer : peers()) {
    if (peer->info().backends != std::vector{Backend::host}) continue;
    names.push_back(peer->info().name);
    EXPECT_TRUE(peer->info().peer);
    const auto skip = peer->refusal({Op::sum, Type::f32, 10}, host_device().info(), {});
    EXPECT_EQ(skip ? skip->code : Reason::none,
              peer->info().version.empty() ? Reason::not_built : Reason::none);
  }
  EXPECT_THAT(names, testing::ElementsAre("std_accumulate", "std_reduce", "openblas"));
}

TEST(HostPeers, TheStandardLibrarySaysWhatItLacks) {
  EXPECT_THAT(reason("std_accumulate", {Op::sum, Type::f16, 10}), HasSubstr("no sum of f16"));
  EXPECT_THAT(reason("std_accumulate", {Op::sum, Type::f32, {10, 2}}), HasSubstr("strided"));
}

class OpenBlas : public testing::Test {
  void SetUp() override {
    if (strategy("openblas").info().version.empty()) GTEST_SKIP() << "OpenBLAS is not built in";
  }
};

TEST_F(OpenBlas, RefusesCountsBeyond32Bits) {
  constexpr std::uint64_t kTooMany = std::uint64_t{1} << 31;
  EXPECT_EQ(reason("openblas", {Op::sum, Type::f32, kTooMany - 1}), "");
  EXPECT_THAT(reason("openblas", {Op::sum, Type::f32, kTooMany}), HasSubstr("2^31"));
  EXPECT_THAT(reason("openblas", {Op::sum, Type::f32, {2, kTooMany}}), HasSubstr("2^31"));
}

// Were the bare call itself at fault, it would excuse every fault of the adapter.
TEST_F(OpenBlas, ABareCallOfEachRoutineAgreesWithTheAdapter) {
  for (const Operator& op : kOperators) {
    for (const TypeInfo& type : kTypes) {
      const Problem problem{op.id, type.id, {7, 2, 1}};
      if (!reason("openblas", problem).empty()) continue;
      HostInput input(problem, generate(Distribution::normal, problem, 1));
      EXPECT_EQ(bare_openblas(problem, input), input.run(strategy("openblas")))
          << describe(problem, {});
    }
  }
}

TEST_F(OpenBlas, RecordsItsKernelAndThreads) {
  const auto reducer =
      std::get<0>(strategy("openblas").prepare({Op::asum, Type::f32, 10}, host_device(), {}));
  EXPECT_EQ(reducer->notes.at("routine"), "sasum_");
  EXPECT_FALSE(reducer->notes.at("core").empty());
  EXPECT_LE(std::stoul(reducer->notes.at("threads")), host_device().info().limits.compute_units);
}

}  // namespace
}  // namespace rb::test
