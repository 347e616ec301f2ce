#include "machine/missing_devices.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/machine.h"
#include "machine/inventory.h"

namespace rb {
namespace {

namespace fs = std::filesystem;

bool has_word(const std::string& text, const char* word) {
  return lower(text).find(word) != std::string::npos;
}

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

bool may_use(const fs::path& node) {
  return faccessat(AT_FDCWD, node.c_str(), R_OK | W_OK, AT_EACCESS) == 0;
}

// A driver that loads stays loaded: some crash when they are unloaded.
std::optional<std::string> why_not_loading(const std::string& library) {
  if (library.empty()) return "it cannot be read, or names no library";
  if (dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL) != nullptr) return std::nullopt;
  return dlerror();
}

class Inquiry {
 public:
  Inquiry(const std::vector<DeviceInfo>& found, const fs::path& root)
      : found_(found), root_(root), registry_(opencl_registry(root)), cards_(gpus_on_pci(root)) {}

  std::vector<Finding> run(const std::vector<std::string>& empty_platforms) && {
    if (empty_platforms.empty()) explain_no_driver();
    explain_broken_drivers();
    for (const std::string& platform : empty_platforms) explain_empty_platform(platform);
    explain_nvidia();
    explain_cards(Vendor::amd, "AMD", "amdgpu",
                  "install ROCm's OpenCL runtime, or mesa-opencl-icd and set "
                  "RUSTICL_ENABLE=radeonsi");
    explain_cards(Vendor::intel, "Intel", "i915 or xe", "install intel-opencl-icd");
    return std::move(findings_);
  }

 private:
  void report(const std::string& cause, const std::string& fix, bool hides_gpu = false) {
    findings_.push_back({printable(cause), printable(fix), hides_gpu});
  }

  [[nodiscard]] std::size_t gpus_found(Vendor vendor, Backend backend) const {
    std::set<std::string> cards;
    for (const DeviceInfo& device : found_) {
      if (!device.is_cpu() && device.backend == backend && vendor_of(device) == vendor) {
        cards.insert(device.physical_id);
      }
    }
    return cards.size();
  }

  void explain_no_driver() {
    if (!registry_.drivers.empty() ||
        std::ranges::count(found_, Backend::opencl, &DeviceInfo::backend) > 0) {
      return;
    }
    report(fmt::format("no OpenCL driver is registered in {}", registry_.place.string()),
           environment("OCL_ICD_VENDORS")
               ? "unset OCL_ICD_VENDORS, or point it at a folder of .icd files"
               : "install your GPU's driver, or pocl-opencl-icd for the CPU");
  }

  void explain_broken_drivers() {
    for (const Registration& driver : registry_.drivers) {
      if (const auto why = why_not_loading(driver.library)) {
        report(fmt::format("the OpenCL driver in {} does not load: {}", driver.source, *why),
               "reinstall that driver, add its folder to LD_LIBRARY_PATH, or remove the entry");
      }
    }
  }

  void explain_empty_platform(const std::string& platform) {
    report(fmt::format("the OpenCL platform {} has no device", platform),
           has_word(platform, "rusticl")
               ? "set RUSTICL_ENABLE to llvmpipe (the CPU), iris (Intel) or radeonsi (AMD)"
               : "none is needed unless its hardware is in this machine; if so, update its driver");
  }

  // A container may hide the PCI bus and still pass the driver's nodes in.
  void explain_nvidia() {
    const fs::path control = root_ / "dev/nvidiactl";
    const auto card = std::ranges::find(cards_, Vendor::nvidia, &Card::vendor);
    if (gpus_found(Vendor::nvidia, Backend::opencl) > 0) return;
    const bool hidden = gpus_found(Vendor::nvidia, Backend::cuda) == 0;
    if (hidden && !is_there(control)) {
      if (card == cards_.end()) return;
      report(fmt::format("the NVIDIA GPU at {} has no /dev/nvidiactl", card->address),
             "install NVIDIA's driver, or start the container with --gpus all", true);
    } else if (hidden && !may_use(control)) {
      report("you have no permission on /dev/nvidiactl",
             "join the group that owns it, usually video, and log in again", true);
    } else if (std::ranges::none_of(registry_.drivers, [](const Registration& driver) {
                 return has_word(driver.library, "libnvidia-opencl");
               })) {
      report("NVIDIA's driver is present, but not registered with OpenCL",
             "mkdir -p ~/icd; cp /etc/OpenCL/vendors/*.icd ~/icd; echo libnvidia-opencl.so.1 > "
             "~/icd/nvidia.icd; export OCL_ICD_VENDORS=~/icd",
             hidden);
    } else {
      report("NVIDIA's OpenCL driver is registered, but offers no GPU",
             "check that nvidia-smi lists it, and that CUDA_VISIBLE_DEVICES does not hide it",
             hidden);
    }
  }

  void explain_cards(Vendor vendor, const char* maker, const char* kernel_driver,
                     const char* how_to_get_opencl) {
    const std::size_t offered = gpus_found(vendor, Backend::opencl);
    if (std::cmp_greater_equal(offered, std::ranges::count(cards_, vendor, &Card::vendor))) return;
    for (const Card& card : cards_) {
      if (card.vendor != vendor) continue;
      const std::string gpu = fmt::format("the {} GPU at {}", maker, card.address);
      const fs::path node = root_ / "dev/dri" / card.render_node;
      if (card.render_node.empty()) {
        report(gpu + " has no render node",
               fmt::format("load the kernel's {} module", kernel_driver), true);
      } else if (!is_there(node)) {
        report(fmt::format("{} lacks its node /dev/dri/{}", gpu, card.render_node),
               "start the container with --device /dev/dri", true);
      } else if (!may_use(node)) {
        report(fmt::format("you have no permission on /dev/dri/{}, {}", card.render_node, gpu),
               "run sudo usermod -aG render $USER, and log in again", true);
      } else if (offered == 0) {  // otherwise this may be one of those offered
        report("no OpenCL driver offers " + gpu, how_to_get_opencl, true);
      }
    }
  }

  const std::vector<DeviceInfo>& found_;
  fs::path root_;
  Registry registry_;
  std::vector<Card> cards_;
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> explain_missing_devices(
    const std::vector<DeviceInfo>& found, const std::vector<std::string>& platforms_without_devices,
    const fs::path& root) {
  return Inquiry(found, root).run(platforms_without_devices);
}

}  // namespace rb
