#include "conformance/device_checks.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <regex>
#include <set>
#include <utility>

#include "backends/cuda/cuda_backend.h"
#include "backends/cuda/nvrtc_compiler.h"
#include "backends/opencl/opencl.h"

namespace rb {
namespace {

using ::testing::HasSubstr;
using ::testing::IsSupersetOf;

// A real device that claims other abilities, or whose kernels are changed on the way to it.
class Tampered final : public KernelDevice {
 public:
  using Edit = std::function<std::string(std::string)>;

  Tampered(KernelDevice& real, DeviceInfo info, Edit edit)
      : KernelDevice(this, nullptr), real_(real), info_(std::move(info)), edit_(std::move(edit)) {}

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  [[nodiscard]] std::unique_ptr<Program> build(const std::string& source) override {
    return real_.build(edit_(source));
  }

  Buffer allocate(std::uint64_t bytes) override { return real_.allocate(bytes); }
  Buffer allocate_zeros(std::uint64_t bytes) override { return real_.allocate_zeros(bytes); }
  Buffer allocate_pinned(std::uint64_t bytes) override { return real_.allocate_pinned(bytes); }
  void write(const ArrayView& to, const void* from) override { real_.write(to, from); }
  void read(const ArrayView& from, void* to) override { real_.read(from, to); }
  void copy(const ArrayView& from, const ArrayView& to) override { real_.copy(from, to); }
  void fill(const ArrayView& view, Value number) override { real_.fill(view, number); }
  void finish() override { real_.finish(); }
  void launch(const Kernel& kernel, std::uint64_t groups, std::uint64_t group_size,
              std::span<const KernelArgument> arguments) override {
    real_.launch(kernel, groups, group_size, arguments);
  }

 private:
  KernelDevice& real_;
  DeviceInfo info_;
  Edit edit_;
};

std::string unchanged(std::string source) { return source; }

Tampered::Edit replacing(std::vector<std::pair<std::string, std::string>> changes) {
  return [changes = std::move(changes)](std::string source) {
    for (const auto& [from, to] : changes) {
      for (auto at = source.find(from); at != std::string::npos;
           at = source.find(from, at + to.size())) {
        source.replace(at, from.size(), to);
      }
    }
    return source;
  };
}

CheckOutcome run(const std::string& name, KernelDevice& device) {
  for (const DeviceCheck& check : device_checks()) {
    if (check.name == name) return check.run(device);
  }
  throw std::out_of_range(name);
}

void expect_all_to_pass(KernelDevice& device) {
  for (const DeviceCheck& check : device_checks()) {
    const CheckOutcome outcome = check.run(device);
    const bool excused =
        (check.name.starts_with("barrier_loop") && barrier_loop_fault(device.info())) ||
        (check.name.ends_with("/64") && !device.info().has("atomics_64")) ||
        (check.name == "subnormals" && !device.info().has("f32_subnormals")) ||
        (check.name == "long_loop" && device.info().name.starts_with("llvmpipe"));
    EXPECT_TRUE(excused ? outcome.status != CheckStatus::failed
                        : outcome.status == CheckStatus::passed)
        << check.name << " on " << device.info().name << ": " << outcome.reason << "; expected "
        << outcome.expected << ", got " << outcome.got;
  }
}

class OnOpencl : public ::testing::Test {
 protected:
  void SetUp() override {
    const auto devices = survey_opencl().devices;
    if (devices.empty()) GTEST_SKIP() << "no OpenCL device";
    device_ = open_opencl(0);
  }

  KernelDevice& device() { return dynamic_cast<KernelDevice&>(*device_); }

  Tampered broken(std::vector<std::pair<std::string, std::string>> changes) {
    return {device(), device().info(), replacing(std::move(changes))};
  }

 private:
  std::shared_ptr<Device> device_;
};

class BrokenKernel : public OnOpencl {};

void expect_outcome(KernelDevice& device, const std::string& name, CheckStatus status,
                    const std::string& reason) {
  const CheckOutcome outcome = run(name, device);
  EXPECT_EQ(outcome.status, status) << name;
  EXPECT_THAT(outcome.reason, HasSubstr(reason)) << name;
  EXPECT_NE(outcome.expected, outcome.got) << name;
}

TEST(DeviceChecks, HaveStableAndDistinctNames) {
  std::set<std::string> names;
  for (const DeviceCheck& check : device_checks()) names.insert(check.name);
  EXPECT_EQ(names.size(), 13 * 2 * 2 + 9);
  EXPECT_EQ(names.size(), device_checks().size());
  EXPECT_THAT(names, IsSupersetOf({"atomic/global/add/32", "atomic/local/min_signed/64", "counter",
                                   "barrier", "sum_of_squares", "subnormals", "long_loop"}));
}

TEST(DeviceChecks, PassOnEveryOpenclDevice) {
  const auto devices = survey_opencl().devices;
  if (devices.empty()) GTEST_SKIP() << "no OpenCL device";
  for (std::size_t index = 0; index < devices.size(); ++index) {
    expect_all_to_pass(dynamic_cast<KernelDevice&>(*open_opencl(index)));
  }
}

TEST(DeviceChecks, PassOnCuda) {
  const CudaSurvey survey = survey_cuda();
  if (survey.devices.empty()) GTEST_SKIP() << survey.why_none;
  expect_all_to_pass(dynamic_cast<KernelDevice&>(*open_cuda(0)));
}

TEST_F(OnOpencl, ChecksSuitASmallDevice) {
  DeviceInfo small = device().info();
  small.limits.max_group_size = 3;
  small.limits.compute_units = 1;
  small.features.erase("atomics_64");
  Tampered tampered(device(), small, unchanged);
  expect_all_to_pass(tampered);
  EXPECT_EQ(run("atomic/local/add/64", tampered).status, CheckStatus::skipped);
}

#if RB_HAS_CUDA
// The OpenCL device only lends its buffers: each check is stopped once it has shown its text.
TEST_F(OnOpencl, AWrongBarrierLoopIsAWarningOnlyOnADriverKnownForIt) {
  const auto loses_a_level = [](const std::string& source) {
    return std::regex_replace(source, std::regex("reach > 0"), "reach > 1");
  };
  for (const auto& [version, status] : {std::pair{"3.1+debian", CheckStatus::warning},
                                        {"6.0", CheckStatus::warning},
                                        {"7.1", CheckStatus::failed}}) {
    DeviceInfo info = device().info();
    info.kind = "cpu";
    info.driver = std::string("Portable Computing Language ") + version;
    Tampered tampered(device(), info, loses_a_level);
    expect_outcome(tampered, "barrier_loop/sequential", status,
                   status == CheckStatus::warning ? "fixed in 7.1" : "is wrong");
  }
}

TEST_F(OnOpencl, KernelsCompileForCuda) {
  struct Shown {};
  std::set<std::string> sources;
  Tampered gpu(device(),
               {.backend = Backend::cuda,
                .limits = {.max_group_size = 1024},
                .features = {"atomics_64", "f64", "ptx"}},
               [&](const std::string& source) -> std::string {
                 sources.insert(source);
                 throw Shown{};
               });
  for (const DeviceCheck& check : device_checks()) EXPECT_THROW(check.run(gpu), Shown);
  EXPECT_EQ(sources.size(), 4);
  for (const std::string& source : sources) EXPECT_FALSE(compile_cuda(source, 90).empty());
}
#endif

TEST_F(BrokenKernel, EveryAtomicFailsOnOneWrongOldValue) {
  Tampered lying =
      broken({{"(operation, cells + cell, operands[call], seen)",
               "(operation, cells + cell, operands[call], seen) ^ (call == 77 ? 0x55555555 : 0)"}});
  for (const DeviceCheck& check : device_checks()) {
    if (!check.name.starts_with("atomic/") || !check.name.ends_with("/32")) continue;
    expect_outcome(lying, check.name, CheckStatus::failed, "old values");
  }
}

TEST_F(BrokenKernel, WrongAtomicsFail) {
  Tampered wrong = broken({
      {"return SIZED(atomic_inc)(cell);", "return SIZED(atomic_inc)(cell) + 1;"},
      {"return SIZED(atomic_dec)(cell);", "return item_id() == 9 ? 0 : SIZED(atomic_dec)(cell);"},
      {"(atomic_add)(cell, operand)", "(atomic_add)(cell, (u32)operand)"},
      {"(atomic_or)(cell, operand)", "(atomic_xor)(cell, operand)"},
      {"(atomic_min)(signed_cell, (Signed)operand)", "(atomic_min)(cell, operand)"},
      {"(atomic_swap)(cell, operand)", "(atomic_add)(cell, (Word)0)"},
      {"(atomic_cas)(cell, guess, operand)", "(atomic_swap)(cell, operand)"},
      {"copies[cell] = cells[cell * group_count() + group_id()];", "copies[cell] = 12345;"},
  });
  expect_outcome(wrong, "atomic/global/inc/32", CheckStatus::failed, "old values");
  expect_outcome(wrong, "atomic/global/dec/32", CheckStatus::failed, "the cell is wrong");
  expect_outcome(wrong, "atomic/global/or/32", CheckStatus::failed, "the cell is wrong");
  expect_outcome(wrong, "atomic/global/min_signed/32", CheckStatus::failed, "the cell is wrong");
  expect_outcome(wrong, "atomic/global/xchg/32", CheckStatus::failed, "old values");
  expect_outcome(wrong, "atomic/global/cmpxchg/32", CheckStatus::failed, "old values");
  expect_outcome(wrong, "atomic/local/sub/32", CheckStatus::failed, "the cell is wrong");
  EXPECT_EQ(run("atomic/global/add/32", wrong).status, CheckStatus::passed);
  if (device().info().has("atomics_64")) {
    expect_outcome(wrong, "atomic/global/add/64", CheckStatus::failed, "the cell is wrong");
  }
}

TEST_F(BrokenKernel, BasicChecksFail) {
  Tampered wrong = broken({
      {"tickets[item_id()] = ", "if (group_id() < 2) tickets[item_id()] = "},
      {"EXCHANGE(slots, local_barrier())", "EXCHANGE(slots, )"},
      {"EXCHANGE(slots, global_barrier())", "EXCHANGE(slots, )"},
      {"item_id() < n", "item_id() < n - 1"},
      {"x[1] * 0.5f", "0"},
      {"turn < turns", "turn < turns && turn < 65535"},
  });
  expect_outcome(wrong, "counter", CheckStatus::failed, "counter is wrong");
  expect_outcome(wrong, "barrier", CheckStatus::failed, "local memory");
  expect_outcome(wrong, "global_barrier", CheckStatus::failed, "global memory");
  expect_outcome(wrong, "subnormals", CheckStatus::warning, "subnormals");
  expect_outcome(wrong, "long_loop", CheckStatus::warning, "early");
  EXPECT_EQ(run("long_loop", wrong).got, "65535 turns");
  const CheckOutcome squares = run("sum_of_squares", wrong);
  EXPECT_EQ(squares.status, CheckStatus::failed);
  EXPECT_EQ(squares.expected, "338350");
  EXPECT_EQ(squares.got, "328350");
}

TEST_F(BrokenKernel, RightTotalsDoNotHideWrongValues) {
  Tampered wrong = broken({{"= atomic_inc_32(count)", "= atomic_inc_32(count) / 2"},
                           {"*out = state", "*out = ~state"}});
  expect_outcome(wrong, "counter", CheckStatus::failed, "each count once");
  expect_outcome(wrong, "long_loop", CheckStatus::failed, "never holds");
}

}  // namespace
}  // namespace rb
