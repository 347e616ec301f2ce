// A sample of every strategy compiles for GPUs that are not here: by NVRTC 12.8 or 12.9, which know
// all of NVIDIA's generations, and by the Clang on the PATH for AMD's.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdio>
#include <map>

#include "api/strategies.h"
#include "backends/cuda/nvrtc_compiler.h"
#include "core/names.h"
#include "jit/kernel_strategy.h"

namespace rb {
namespace {

// Sources, by a name for messages.
std::map<std::string, std::string> samples_for(DeviceInfo device) {
  device.kind = "gpu";
  device.limits = {.compute_units = 80, .max_group_size = 256, .local_memory_bytes = 48 << 10};
  device.features.insert({"atomics_64", "f32_subnormals", "f64"});
  const std::map<std::string, Problem> problems = {
      {"a sum", {Op::sum, Type::f32, 1 << 24}},
      {"a search", {Op::argmax, Type::f16, 1 << 24}},
      {"a dot product", {Op::dot, Type::f64, 1 << 24}},
      {"short rows", {Op::sum, Type::f64, Geometry::along({4096, 7}, 1)}},
      {"long rows", {Op::var, Type::f32, Geometry::along({64, 50'257}, 1)}},
      {"columns", {Op::mean, Type::bf16, Geometry::along({4096, 1001}, 0)}},
      {"segments", {Op::sum, Type::f32, Geometry::segments(1 << 20, 1000)}}};
  std::map<std::string, std::string> samples;
  for (const StrategyPtr& strategy : library_strategies()) {
    const auto* kernels = dynamic_cast<const KernelStrategy*>(strategy.get());
    if (kernels == nullptr) continue;
    const std::size_t before = samples.size();
    for (const auto& [name, problem] : problems) {
      const LaunchPlan plan = kernels->plan(problem, device, {});
      if (!plan.refusal) samples[name + " by " + strategy->info().name] = plan.source;
    }
    EXPECT_GT(samples.size(), before) << strategy->info().name;
  }
  return samples;
}

class Nvidia : public testing::TestWithParam<int> {};

TEST_P(Nvidia, EveryStrategyCompiles) {
  for (const auto& [name, source] : samples_for({.backend = Backend::cuda,
                                    .vendor = "NVIDIA Corporation",
                                    .features = nvidia_features(GetParam() / 10)})) {
    try {
      EXPECT_TRUE(compile_cuda(source, GetParam()).starts_with("\177ELF")) << name << " is PTX";
    } catch (const BuildError& error) {
      ADD_FAILURE() << name << "\n" << error.what();
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Sm, Nvidia, testing::Values(70, 75, 80, 90, 100, 120),
                         testing::PrintToStringParamName());

class Amd : public testing::TestWithParam<std::string> {};

TEST_P(Amd, EveryStrategyCompiles) {
  const std::string command = fmt::format(
      "clang --no-default-config -x cl -cl-std=CL2.0 --target=amdgcn-amd-amdhsa -mcpu={} "
      "-nogpulib -O2 -w -S -o /dev/null -",
      GetParam());
  for (const auto& [name, source] : samples_for({.backend = Backend::opencl,
                                    .vendor = "Advanced Micro Devices, Inc.",
                                    .features = {"device_fence"}})) {
    std::FILE* clang = popen(command.c_str(), "w");
    ASSERT_NE(clang, nullptr);
    std::fputs(source.c_str(), clang);
    EXPECT_EQ(pclose(clang), 0) << name;
  }
}

INSTANTIATE_TEST_SUITE_P(Gfx, Amd, testing::Values("gfx90a", "gfx1030"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace rb
