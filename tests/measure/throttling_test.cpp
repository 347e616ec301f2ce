#include "backends/cuda/cuda_backend.h"

#include <dlfcn.h>
#include <gtest/gtest.h>

namespace rb {
namespace {

TEST(Throttling, NamesHeatAndPowerButNotAnIdleGpu) {
  // Once loaded, it is what its name leads to.
  ASSERT_NE(dlopen(FAKE_NVML, RTLD_NOW), nullptr);
  EXPECT_EQ(nvidia_throttling("0"), std::nullopt);
  EXPECT_EQ(nvidia_throttling("1"), std::nullopt);
  EXPECT_EQ(nvidia_throttling("4"), "it is at its power limit");
  EXPECT_EQ(nvidia_throttling("8"), "its hardware slowed it down");
  EXPECT_EQ(nvidia_throttling("48"), "it is too hot");
  EXPECT_EQ(nvidia_throttling("absent"), std::nullopt);
}

}  // namespace
}  // namespace rb
