// GPUs, drivers and NVRTCs of other ages, as fakes. Each is loaded by its path, as Python does for
// NVIDIA's wheels, and is then what its name leads to.
#include <dlfcn.h>
#include <gmock/gmock.h>

#include <iostream>

#include "backends/cuda/cuda_backend.h"
#include "backends/cuda/cuda_device.h"
#include "core/names.h"
#include "fake_cuda.h"

namespace rb {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

void* load(const std::string& file) {
  void* library = dlopen((FAKES "/" + file).c_str(), RTLD_NOW);
  if (library == nullptr) throw std::runtime_error(dlerror());
  return library;
}

FakeDriver& driver() {
  return *static_cast<FakeDriver*>(dlsym(load("driver/libcuda.so.1"), "fake_driver"));
}

void set_up(const FakeDriver& machine) {
  driver() = machine;
  for (const char* file : {"11/libnvrtc.so.11.2", "12/libnvrtc.so.12", "13/libnvrtc.so.13"}) {
    load(file);
  }
}

std::string code_for(int architecture, int driver_version) {
  set_up({.version = driver_version, .architectures = {architecture}});
  const auto device = open_cuda(0);
  const auto program = dynamic_cast<CudaDevice&>(*device).build("");
  return driver().module.data();
}

// Prints what `find` returns, in a new process. It must come before a test loads any fake.
#define EXPECT_ALONE(find, pattern)               \
  GTEST_FLAG_SET(death_test_style, "threadsafe"); \
  EXPECT_EXIT((std::cerr << (find)(), std::exit(0)), testing::ExitedWithCode(0), pattern)

TEST(CudaDrivers, ChoosesAnNvrtcThatSuitsTheGpuAndTheDriver) {
  EXPECT_EQ(code_for(120, 13000), "cubin by 13 for sm_120");
  EXPECT_EQ(code_for(90, 12000), "cubin by 12 for sm_90");
  EXPECT_EQ(code_for(80, 11040), "cubin by 11 for sm_80");
  EXPECT_THAT(code_for(70, 13000), testing::MatchesRegex("cubin by 1[12] for sm_70"));
}

TEST(CudaDrivers, LeavesANewerGpuToTheDriver) {
  EXPECT_THAT(code_for(120, 12080),
              testing::AnyOf("PTX by 12 for compute_90", "PTX by 11 for compute_86"));
  EXPECT_EQ(code_for(89, 12000), "PTX by 11 for compute_86");  // 12.2's is too new for it
}

TEST(CudaDrivers, PrefersTheNvrtcThatIsLoadedToTheToolkits) {
  const auto find = [] {
    driver() = {.architectures = {90}};
    load("12/libnvrtc.so.12");
    return survey_cuda().devices.at(0).driver;
  };
  EXPECT_ALONE(find, "CUDA 13.2, NVRTC 12.2");
}

TEST(CudaDrivers, AGpuThatNothingCompilesForIsLeftOutWithItsReason) {
  set_up({.architectures = {61, 90}});
  const CudaSurvey survey = survey_cuda();
  ASSERT_EQ(survey.devices.size(), 1U);
  EXPECT_EQ(survey.devices[0].id, "cuda:1");
  EXPECT_THAT(survey.unusable.at("cuda:0"), HasSubstr("no longer compiles for sm_61"));
  EXPECT_THAT([] { open_cuda(0); }, ThrowsMessage<DeviceError>(HasSubstr("sm_61")));
  EXPECT_EQ(open_cuda(1)->info().id, "cuda:1");
}

TEST(CudaDrivers, AnOldDriverIsToBeUpdated) {
  const auto find = [] {
    load("bare_driver/libcuda.so.1");
    return survey_cuda().why_none;
  };
  EXPECT_ALONE(find, "undefined symbol.*: update NVIDIA's driver");
  set_up({.version = 10020, .architectures = {75}});
  EXPECT_THAT(survey_cuda().why_none, HasSubstr("too new for a driver of CUDA 10.2: update"));
}

TEST(CudaDrivers, ADriverThatDoesNotStartSaysWhy) {
  for (const auto& [status, advice] : {std::pair{CUDA_ERROR_NO_DEVICE, "CUDA_VISIBLE_DEVICES"},
                                       {CUDA_ERROR_STUB_LIBRARY, "LD_LIBRARY_PATH"},
                                       {CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, "reboot"}}) {
    set_up({.init_status = status});
    EXPECT_THAT(survey_cuda().why_none, HasSubstr(advice));
    EXPECT_THAT([] { adopt_cuda(nullptr, 0); }, ThrowsMessage<DeviceError>(HasSubstr(advice)));
  }
}

TEST(CudaDrivers, FeaturesFollowTheGpuAndItsCompiler) {
  set_up({.architectures = {80}, .integrated = true});
  EXPECT_TRUE(open_cuda(0)->info().shares_host_memory());
  set_up({.version = 12020, .architectures = {90}});
  EXPECT_FALSE(open_cuda(0)->info().shares_host_memory());
  EXPECT_TRUE(open_cuda(0)->info().has("warp_reduce"));
  set_up({.version = 11040, .architectures = {80}});
  EXPECT_FALSE(open_cuda(0)->info().has("warp_reduce"));
}

TEST(CudaDrivers, AdoptsAStreamOnTheGpuThatIsNamed) {
  set_up({.architectures = {80, 90}});
  const auto device = adopt_cuda(CU_STREAM_LEGACY, 1);
  EXPECT_EQ(device->info().id, "cuda:1");
  EXPECT_EQ(device->handle(), CU_STREAM_LEGACY);
  EXPECT_EQ(driver().retained, 1);
  EXPECT_THAT([] { adopt_cuda(nullptr, 2); },
              ThrowsMessage<DeviceError>(HasSubstr("no cuda:2: the last is cuda:1")));
}

}  // namespace
}  // namespace rb
