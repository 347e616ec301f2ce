#include "peers/peers.h"

#include <gmock/gmock.h>

#include <limits>

#include "backends/opencl/opencl.h"
#include "backends/opencl/opencl_device.h"
#include "cases/adapter.h"
#include "trial.h"

namespace rb {
namespace {

using ::testing::HasSubstr;

std::shared_ptr<Device> open_first_device() { return open_opencl(0); }

class OpenclPeer : public ::testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    if (peer_->info().version.empty()) GTEST_SKIP() << refusal_of(*peer_, {});
    if (survey_opencl().devices.empty()) GTEST_SKIP() << "no OpenCL device";
    device_ = open_first_device();
  }

  [[nodiscard]] cl::Context context() const {
    return dynamic_cast<OpenclDevice&>(*device_).queue().getInfo<CL_QUEUE_CONTEXT>();
  }

  StrategyPtr peer_ = peer_named(GetParam());
  std::shared_ptr<Device> device_;
};

class Clblast : public OpenclPeer {};
class BoostCompute : public OpenclPeer {};

INSTANTIATE_TEST_SUITE_P(Peers, OpenclPeer, ::testing::Values("clblast", "boost_compute"));
INSTANTIATE_TEST_SUITE_P(Peers, Clblast, ::testing::Values("clblast"));
INSTANTIATE_TEST_SUITE_P(Peers, BoostCompute, ::testing::Values("boost_compute"));

TEST_P(OpenclPeer, RefusesWhatItCannotDo) {
  EXPECT_THAT(refusal_of(*peer_, {Op::sum, Type::f16, 8}), HasSubstr("offers no sum of f16"));
  EXPECT_THAT(refusal_of(*peer_, {Op::sum, Type::f32, 0}), HasSubstr("no elements"));
  EXPECT_THAT(refusal_of(*peer_, {Op::sum, Type::f32, 1ULL << 32}), HasSubstr("32 bits"));
  EXPECT_THAT(refusal_of(*peer_, {Op::sum, Type::f32, {8, 1, 1ULL << 32}}), HasSubstr("32 bits"));
  EXPECT_THAT(peer_->refusal({Op::sum, Type::f64, 8}, {}, {}).value().reason, HasSubstr("no f64"));
}

// Each program holds a reference to its context.
TEST_P(OpenclPeer, KeepsProgramsUntilAnotherDeviceIsUsed) {
  const Problem problem{Op::sum, Type::f32, 1000};
  const cl::Context first = context();
  const auto references = [&] { return first.getInfo<CL_CONTEXT_REFERENCE_COUNT>(); };
  const cl_uint before = references();
  expect_right_answers(*peer_, device_, problem);
  EXPECT_GT(references(), before + 1);

  const auto other = open_first_device();
  expect_right_answers(*peer_, other, problem);
  EXPECT_EQ(references(), before);
}

TEST_P(Clblast, AgreesWithTheOracle) {
  for (const Problem& problem : std::vector<Problem>{{Op::dot, Type::f32, {4097, 2, 1}},
                                                     {Op::sumsq, Type::f32, 1},
                                                     {Op::asum, Type::c128, {777, 3}},
                                                     {Op::nrm2, Type::c64, {1000, 1, 3}},
                                                     {Op::argmin, Type::f64, {1000, 2, 1}},
                                                     {Op::argmax, Type::f32, 5000},
                                                     {Op::iamax, Type::f32, {5000, 3, 2}}}) {
    expect_right_answers(*peer_, device_, problem);
  }
  EXPECT_EQ(answer_of(*peer_, device_, Op::iamax, {1, -4, 3}).text(), "2");
  EXPECT_EQ(answer_of(*peer_, device_, Op::iamax, {0, 0, 0}).text(), "1");
}

TEST_P(BoostCompute, AgreesWithTheOracle) {
  for (const Problem& problem : std::vector<Problem>{{Op::sum, Type::i64, {200'001, 1, 3}},
                                                     {Op::dot, Type::f32, {4097, 1, 1}},
                                                     {Op::sumsq, Type::i32, 1000},
                                                     {Op::asum, Type::f64, 1000},
                                                     {Op::min, Type::i32, {1000, 1, 2}},
                                                     {Op::max, Type::f32, 1000},
                                                     {Op::argmin, Type::u64, {1000, 1, 3}},
                                                     {Op::argmax, Type::i32, 1000},
                                                     {Op::iamax, Type::f32, {1000, 1, 1}},
                                                     {Op::bit_and, Type::u32, 3},
                                                     {Op::bit_or, Type::i64, 3},
                                                     {Op::bit_xor, Type::u32, 1000}}) {
    expect_right_answers(*peer_, device_, problem);
  }
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  EXPECT_EQ(answer_of(*peer_, device_, Op::max, {-kInfinity, -kInfinity}).text(), "-inf");
  EXPECT_EQ(answer_of(*peer_, device_, Op::iamax, {1, -4, 4, 2}).text(), "2");
}

TEST_P(BoostCompute, SaysThatItsSearchesWait) {
  const auto blocks = [&](Op op) {
    return dynamic_cast<Adapter&>(*std::get<0>(peer_->prepare({op, Type::f32, 8}, *device_, {})))
        .blocks;
  };
  EXPECT_TRUE(blocks(Op::argmax));
  EXPECT_FALSE(blocks(Op::sum));
}

}  // namespace
}  // namespace rb
