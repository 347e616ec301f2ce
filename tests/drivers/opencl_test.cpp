// Other makers' OpenCL drivers, imitated by changing what this machine's says of its devices.
#include "backends/opencl/opencl.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstring>
#include <map>

#include "../core/scratch.h"
#include "backends/opencl/opencl_device.h"
#include "core/names.h"

namespace {

std::map<cl_device_info, std::string> changed_answers;  // as bytes
std::string last_build_options;

}  // namespace

#define REAL(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, std::size_t param_value_size,
                       void* param_value, std::size_t* param_value_size_ret) {
  const auto answer = changed_answers.find(param_name);
  if (answer == changed_answers.end()) {
    return REAL(clGetDeviceInfo)(device, param_name, param_value_size, param_value,
                                 param_value_size_ret);
  }
  if (param_value_size_ret != nullptr) *param_value_size_ret = answer->second.size();
  if (param_value == nullptr) return CL_SUCCESS;
  if (param_value_size < answer->second.size()) return CL_INVALID_VALUE;
  answer->second.copy(static_cast<char*>(param_value), param_value_size);
  return CL_SUCCESS;
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id* device_list,
                      const char* options, void (*pfn_notify)(cl_program, void*), void* user_data) {
  last_build_options = options;
  // The real driver may lack the language that the imitated one has.
  const char* real = changed_answers.contains(CL_DEVICE_OPENCL_C_VERSION) ? "" : options;
  return REAL(clBuildProgram)(program, num_devices, device_list, real, pfn_notify, user_data);
}

namespace rb {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class OpenclDrivers : public testing::Test {
 protected:
  void TearDown() override { changed_answers.clear(); }

  static void say(cl_device_info what, const char* text) {
    changed_answers[what].assign(text, std::strlen(text) + 1);
  }

  template <class T>
  static void say(cl_device_info what, T value) {
    changed_answers[what].assign(reinterpret_cast<const char*>(&value), sizeof value);
  }

  // A GPU at c3:00.1, with 16 KiB of L1.
  static void imitate_rocm() {
    say(CL_DEVICE_TYPE, cl_device_type{CL_DEVICE_TYPE_GPU});
    say(CL_DEVICE_EXTENSIONS, "cl_khr_fp64 cl_amd_device_attribute_query");
    say(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, cl_ulong{16 << 10});
    say(0x4037, std::array<cl_uint, 6>{1, 0, 0, 0, 0, 0x0100c300});
  }

  void add_amd_gpu(int node, int domain, int location) {
    const auto folder = fmt::format("sys/class/kfd/kfd/topology/nodes/{}/", node);
    tree.write(folder + "properties",
               fmt::format("simd_count 4\nlocation_id {}\ndomain {}\n", location, domain));
    for (const int level : {1, 3, 2}) {
      tree.write(fmt::format("{}caches/{}/properties", folder, level),
                 fmt::format("level {}\nsize {}\nsibling_map 1,0\n", level, node << 5 * level));
    }
  }

  DeviceInfo first_device() { return survey_opencl(tree.root()).devices.at(0); }

  Scratch tree;
};

TEST_F(OpenclDrivers, RocmsGpusAreKnownByTheirPlaceOnTheBus) {
  imitate_rocm();
  EXPECT_EQ(first_device().physical_id, "0000:c3:00.1");
  add_amd_gpu(1, 0, 0x0300);
  add_amd_gpu(2, 5, 0xc301);
  EXPECT_EQ(first_device().physical_id, "0005:c3:00.1");
  add_amd_gpu(3, 6, 0xc301);
  EXPECT_EQ(first_device().physical_id, "opencl:0");
}

TEST_F(OpenclDrivers, RocmsCacheIsItsLargest) {
  imitate_rocm();
  EXPECT_EQ(first_device().limits.cache_bytes, 16U << 10);
  add_amd_gpu(8, 0, 0xc301);
  add_amd_gpu(9, 0, 0x0300);
  EXPECT_EQ(first_device().limits.cache_bytes, 256U << 20);
}

TEST_F(OpenclDrivers, VersionOnePointOneIsLeftOutWithItsReason) {
  say(CL_DEVICE_VERSION, "OpenCL 1.1 Mesa 22.3.6");
  const OpenclSurvey survey = survey_opencl();
  EXPECT_THAT(survey.devices, testing::IsEmpty());
  EXPECT_THAT(survey.unusable.at("opencl:0"), HasSubstr("only OpenCL 1.1: install"));
  EXPECT_THAT([] { open_opencl(0); }, ThrowsMessage<DeviceError>(HasSubstr("only OpenCL 1.1")));
}

TEST_F(OpenclDrivers, TheLanguageMayBeNewerThanTheDevice) {
  say(CL_DEVICE_VERSION, "OpenCL 1.2 ");
  say(CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 2.0 ");
  const auto device = open_opencl(0);
  dynamic_cast<OpenclDevice&>(*device).compile("kernel void nothing(void) {}");
  EXPECT_THAT(last_build_options, HasSubstr("-cl-std=CL2.0"));
}

TEST_F(OpenclDrivers, ATicketNeedsAtomicsThatSpanTheDevice) {
  constexpr cl_bitfield kWithinGroup = 0b010111;
  constexpr cl_bitfield kAcrossDevice = 0b110111;
  say(CL_DEVICE_VERSION, "OpenCL 3.0 ");
  say(CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.2 ");
  say(0x1064, kAcrossDevice);
  say(0x1063, kAcrossDevice);
  EXPECT_TRUE(first_device().has("device_fence"));
  say(0x1063, kWithinGroup);
  EXPECT_FALSE(first_device().has("device_fence"));
}

TEST_F(OpenclDrivers, NvidiasOldDriversGetNoNewInstructions) {
  say(CL_DEVICE_EXTENSIONS, "cl_nv_device_attribute_query");
  say(0x4000, cl_uint{8});
  say(CL_DRIVER_VERSION, "470.57.02");
  EXPECT_TRUE(first_device().has("warp_reduce"));
  say(CL_DRIVER_VERSION, "460.32.03");
  EXPECT_FALSE(first_device().has("warp_reduce"));
}

}  // namespace
}  // namespace rb
