#include "peers/peers.h"

#include <gmock/gmock.h>

#include "backends/cuda/cuda_backend.h"
#include "trial.h"

namespace rb {
namespace {

using ::testing::HasSubstr;

struct Offer {
  const char* peer;
  std::size_t pairs;  // of operator and type
};

class CudaPeer : public ::testing::TestWithParam<Offer> {
 protected:
  void SetUp() override {
    if (!peer_->info().version.empty()) return;
    ASSERT_THAT(refusal_of(*peer_, {}), HasSubstr("rebuild"));
    GTEST_SKIP() << refusal_of(*peer_, {});
  }

  [[nodiscard]] std::vector<Problem> offered() const {
    std::vector<Problem> problems;
    for (const Operator& op : kOperators) {
      for (const TypeInfo& type : kTypes) {
        const Problem problem{op.id, type.id, 1000};
        if (is_defined(op.id, type.id) && refusal_of(*peer_, problem).empty()) {
          problems.push_back(problem);
        }
      }
    }
    return problems;
  }

  StrategyPtr peer_ = peer_named(GetParam().peer);
};

INSTANTIATE_TEST_SUITE_P(Peers, CudaPeer,
                         ::testing::Values(Offer{"cub", 72}, Offer{"cub_atomic", 6},
                                           Offer{"cub_deterministic", 2}, Offer{"cublas", 16}),
                         [](const auto& offer) { return offer.param.peer; });

TEST_P(CudaPeer, PlansWithoutADriver) {
  EXPECT_EQ(offered().size(), GetParam().pairs);
  EXPECT_THAT(refusal_of(*peer_, {Op::iamax_last, Type::f32, 8}), HasSubstr("offers no"));
}

TEST_P(CudaPeer, AgreesWithTheOracle) {
  const CudaSurvey survey = survey_cuda();
  if (survey.devices.empty()) GTEST_SKIP() << survey.why_none;
  // Twice, since the runtime and the libraries remember things about a context.
  for (const std::uint64_t n : {1000, 300'001}) {
    const auto device = open_cuda(0);
    for (const Problem& pair : offered()) {
      for (const Problem& problem : std::vector<Problem>{{pair.op, pair.type, n},
                                                         {pair.op, pair.type, 0},
                                                         {pair.op, pair.type, {777, 1, 3}},
                                                         {pair.op, pair.type, {777, 3, 1}}}) {
        if (refusal_of(*peer_, problem).empty()) expect_right_answers(*peer_, device, problem);
      }
    }
  }
}

TEST(Cub, RefusesStridesAndCountsThatItWasNotBuiltFor) {
  const StrategyPtr cub = peer_named("cub");
  if (cub->info().version.empty()) GTEST_SKIP() << refusal_of(*cub, {});
  EXPECT_THAT(refusal_of(*cub, {Op::sum, Type::f32, {8, 2}}), HasSubstr("contiguous"));
  EXPECT_THAT(refusal_of(*cub, {Op::argmax, Type::f32, 0}), HasSubstr("no elements"));
  EXPECT_THAT(refusal_of(*cub, {Op::max, Type::f32, 1ULL << 32}), HasSubstr("2^32"));
  EXPECT_EQ(refusal_of(*cub, {Op::sum, Type::f32, 1ULL << 32}), "");
  EXPECT_EQ(refusal_of(*cub, {Op::argmax, Type::f16, 1ULL << 32}), "");
}

}  // namespace
}  // namespace rb
