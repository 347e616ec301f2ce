#include "backends/cuda/nvrtc_library.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "core/machine.h"
#include "core/names.h"

namespace rb {
namespace {

std::string file_of(int major) {
  return major == 11 ? "libnvrtc.so.11.2" : fmt::format("libnvrtc.so.{}", major);
}

std::vector<int> majors_by_preference() {
  constexpr int kBuiltWith = CUDA_VERSION / 1000;
  std::vector<int> majors = {13, 12, 11};
  std::erase(majors, kBuiltWith);
  majors.insert(majors.begin(), kBuiltWith);
  std::stable_partition(majors.begin(), majors.end(), [](int major) {
    return dlopen(file_of(major).c_str(), RTLD_LAZY | RTLD_NOLOAD) != nullptr;
  });
  return majors;
}

std::optional<Nvrtc> load_nvrtc(int major) {
  constexpr const char* kUsualToolkit = "/usr/local/cuda";
  for (const std::string& folder : {std::string(RB_CUDA_LIBRARY_DIR),
                                    environment("CUDA_HOME").value_or(kUsualToolkit) + "/lib64"}) {
    try {
      const Nvrtc nvrtc{SharedLibrary(file_of(major), folder)};
      // NVRTC asks for its builtins by name alone, and the system may not look where they lie.
      const auto builtins = nvrtc.folder() / ("libnvrtc-builtins.so." + nvrtc.version().text());
      dlopen(builtins.c_str(), RTLD_LAZY);
      return nvrtc;
    } catch (const DeviceError&) {
      continue;
    }
  }
  return std::nullopt;
}

// Compiling needs no driver.
std::optional<CudaVersion> version_of_any_driver() {
  try {
    return cuda_driver_version();
  } catch (const DeviceError&) {
    return std::nullopt;
  }
}

std::string how_to_get_nvrtc(int major) {
  return fmt::format("install the CUDA {} toolkit, or PyPI's nvidia-cuda-nvrtc{}", major,
                     major < 13 ? fmt::format("-cu{}", major) : "");
}

}  // namespace

void Nvrtc::check(nvrtcResult status) const {
  if (status != NVRTC_SUCCESS) throw DeviceError(nvrtcGetErrorString(status));
}

CudaVersion Nvrtc::version() const {
  CudaVersion version;
  check(nvrtcVersion(&version.major, &version.minor));
  return version;
}

int Nvrtc::target_for(int architecture) const {
  int count = 0;
  check(nvrtcGetNumSupportedArchs(&count));
  std::vector<int> ascending(count);
  check(nvrtcGetSupportedArchs(ascending.data()));
  const auto newer = std::ranges::upper_bound(ascending, architecture);
  return newer == ascending.begin() ? 0 : newer[-1];
}

std::filesystem::path Nvrtc::folder() const {
  Dl_info place{};
  dladdr(reinterpret_cast<void*>(nvrtcVersion), &place);
  return std::filesystem::path(place.dli_fname).parent_path();
}

Nvrtc nvrtc_for(int architecture) {
  const std::optional<CudaVersion> driver = version_of_any_driver();
  std::optional<Nvrtc> through_ptx;
  std::string why_not = "no NVRTC was found: " + how_to_get_nvrtc(driver ? driver->major : 12);
  for (const int major : majors_by_preference()) {
    const std::optional<Nvrtc> nvrtc = load_nvrtc(major);
    if (!nvrtc) continue;
    const CudaVersion version = nvrtc->version();
    const int target = nvrtc->target_for(architecture);
    // A driver runs machine code of its own major version, but no PTX that is newer than itself.
    const CudaVersion needed = target == architecture ? CudaVersion{major, 0} : version;
    if (target == 0) {
      why_not = fmt::format("NVRTC {} no longer compiles for sm_{}: {}", version.text(),
                            architecture, how_to_get_nvrtc(major - 1));
    } else if (driver && *driver < needed) {
      why_not = fmt::format(
          "NVRTC {} is too new for a driver of CUDA {}: update NVIDIA's driver, "
          "or {}",
          version.text(), driver->text(), how_to_get_nvrtc(driver->major));
    } else if (target == architecture) {
      return *nvrtc;
    } else if (!through_ptx) {
      through_ptx = nvrtc;
    }
  }
  if (!through_ptx) throw DeviceError(why_not);
  return *through_ptx;
}

}  // namespace rb
