#include "machine/missing_devices.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include "../core/scratch.h"
#include "variables.h"

namespace rb {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr const char* kLibraryThatLoads = "libm.so.6";

auto says(const std::string& cause, const std::string& fix, bool hides_gpu) {
  return AllOf(Field(&Finding::cause, HasSubstr(cause)), Field(&Finding::fix, HasSubstr(fix)),
               Field(&Finding::hides_gpu, hides_gpu));
}

// A machine with one working driver, for its CPU.
class Machine : public ::testing::Test {
 protected:
  Machine() { tree_.write("etc/OpenCL/vendors/cpu.icd", std::string(kLibraryThatLoads) + "\n"); }

  void plug(const std::string& address, const std::string& vendor, const std::string& node = "",
            const std::string& pci_class = "0x030000") {
    const std::string folder = "sys/bus/pci/devices/" + address;
    tree_.write(folder + "/vendor", vendor + "\n");
    tree_.write(folder + "/class", pci_class + "\n");
    if (node.empty()) return;
    tree_.write(folder + "/drm/card0/dev", "");
    tree_.write(folder + "/drm/" + node + "/dev", "");
    tree_.write("dev/dri/" + node, "");
  }

  void offer(Backend backend, const std::string& vendor) {
    found_.push_back({.backend = backend,
                      .kind = "gpu",
                      .physical_id = std::to_string(found_.size()),
                      .vendor = vendor});
  }

  std::vector<Finding> explain(const Variables::Values& values = {}) {
    const Variables variables(values);
    return explain_missing_devices(found_, empty_platforms_, tree_.root());
  }

  // Root may use any node, so it asks as somebody else, from inside the tree: that user may be
  // unable to pass through the folders above it.
  std::vector<Finding> explain_without_rights_on(const std::string& node) {
    fs::permissions(tree_.root(), fs::perms::all);
    for (const auto& entry : fs::recursive_directory_iterator(tree_.root())) {
      fs::permissions(entry, fs::perms::all);
    }
    fs::permissions(tree_.root() / node, fs::perms::none);
    const Variables none({});
    const fs::path before = fs::current_path();
    fs::current_path(tree_.root());
    const uid_t user = geteuid();
    EXPECT_EQ(seteuid(user == 0 ? 65534 : user), 0);
    auto findings = explain_missing_devices(found_, {}, ".");
    EXPECT_EQ(seteuid(user), 0);
    fs::current_path(before);
    return findings;
  }

  Scratch tree_;
  std::vector<DeviceInfo> found_ = {{.backend = Backend::opencl, .kind = "cpu", .vendor = "Intel"}};
  std::vector<std::string> empty_platforms_;
};

TEST_F(Machine, NothingIsMissing) {
  plug("0000:00:02.0", "0x8086", "renderD128");
  offer(Backend::opencl, "Intel(R) Corporation");
  plug("0000:01:00.0", "0x1002", "renderD129");
  offer(Backend::opencl, "Advanced Micro Devices, Inc.");
  plug("0000:02:00.0", "0x10de");
  offer(Backend::opencl, "NVIDIA Corporation");
  plug("0000:00:1f.0", "0x8086", "", "0x060100");  // a bridge
  plug("0000:03:00.0", "0x1a03");                  // a server's console
  EXPECT_THAT(explain(), IsEmpty());
}

TEST_F(Machine, NoDriverAtAll) {
  fs::remove_all(tree_.root() / "etc");
  found_.clear();
  EXPECT_THAT(explain(), ElementsAre(says("no OpenCL driver is registered", "pocl", false)));
}

TEST_F(Machine, PlatformsWithoutDevices) {
  empty_platforms_ = {"Clover", "rusticl"};
  EXPECT_THAT(explain(), ElementsAre(says("Clover has no device", "its driver", false),
                                     says("rusticl has no device", "RUSTICL_ENABLE", false)));
}

TEST_F(Machine, DriversThatDoNotLoad) {
  tree_.write("etc/OpenCL/vendors/a.icd", "libabsent\x1b.so\n");
  tree_.write("etc/OpenCL/vendors/b.icd", "");
  tree_.write("etc/OpenCL/vendors/c.icd.disabled", "libabsent.so\n");
  const auto findings = explain();
  ASSERT_THAT(findings, ElementsAre(says("a.icd does not load: libabsent", "reinstall", false),
                                    says("names no library", "reinstall", false)));
  EXPECT_EQ(findings[0].cause.find('\x1b'), std::string::npos);
}

TEST_F(Machine, HeedsOclIcdVendors) {
  found_.clear();
  const fs::path file = tree_.write("mine/a.icd", "libabsent.so");
  for (const fs::path& place : {file.parent_path(), file, fs::path("libabsent.so")}) {
    EXPECT_THAT(explain({{"OCL_ICD_VENDORS", place}}),
                ElementsAre(says("does not load: libabsent.so", "reinstall", false)));
  }
  EXPECT_THAT(explain({{"OCL_ICD_VENDORS", "cpu.icd"}}), IsEmpty());
  EXPECT_THAT(explain({{"OCL_ICD_VENDORS", tree_.root() / "nowhere"}}),
              ElementsAre(says("nowhere", "unset OCL_ICD_VENDORS", false)));
}

TEST_F(Machine, NvidiaFromNoDriverToRegistered) {
  plug("0000:02:00.0", "0x10de", "", "0x030200");
  EXPECT_THAT(explain(), ElementsAre(says("0000:02:00.0", "install NVIDIA's driver", true)));
  tree_.write("dev/nvidiactl", "");
  EXPECT_THAT(explain(), ElementsAre(says("not registered", "OCL_ICD_VENDORS", true)));
  offer(Backend::cuda, "NVIDIA Corporation");
  EXPECT_THAT(explain(), ElementsAre(says("not registered", "libnvidia-opencl.so.1", false)));
  tree_.write("etc/OpenCL/vendors/nvidia.icd", "/absent/libnvidia-opencl.so.1");
  EXPECT_THAT(explain(), ElementsAre(says("nvidia.icd does not load", "reinstall", false),
                                     says("offers no GPU", "nvidia-smi", false)));
}

TEST_F(Machine, NvidiaInAContainerThatHidesTheBus) {
  tree_.write("dev/nvidiactl", "");
  EXPECT_THAT(explain(), ElementsAre(says("not registered", "OCL_ICD_VENDORS", true)));
  EXPECT_THAT(explain_without_rights_on("dev/nvidiactl"),
              ElementsAre(says("no permission", "group", true)));
}

TEST_F(Machine, GpusWithoutAnOpenclDriver) {
  plug("0000:00:02.0", "0x8086", "renderD128");
  plug("0000:01:00.0", "0x1002", "renderD129", "0x120000");
  EXPECT_THAT(explain(), ElementsAre(says("AMD GPU at 0000:01:00.0", "ROCm", true),
                                     says("Intel GPU at 0000:00:02.0", "intel-opencl-icd", true)));
}

TEST_F(Machine, RenderNodeOutOfReach) {
  plug("0000:00:02.0", "0x8086", "renderD128");
  EXPECT_THAT(explain_without_rights_on("dev/dri/renderD128"),
              ElementsAre(says("no permission on /dev/dri/renderD128", "usermod", true)));
  fs::remove_all(tree_.root() / "dev");
  EXPECT_THAT(explain(), ElementsAre(says("lacks its node", "--device /dev/dri", true)));
}

TEST_F(Machine, OneOfTwoCardsHasNoKernelDriver) {
  plug("0000:01:00.0", "0x1002", "renderD128");
  plug("0000:02:00.0", "0x1002");
  offer(Backend::opencl, "AMD");
  EXPECT_THAT(explain(), ElementsAre(says("0000:02:00.0 has no render node", "amdgpu", true)));
}

}  // namespace
}  // namespace rb
