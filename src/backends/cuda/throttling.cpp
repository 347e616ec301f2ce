#include "backends/cuda/cuda_backend.h"

#include "core/names.h"
#include "core/shared_library.h"

// NVML comes with the driver, but not every toolkit has its header. Each returns 0 on success.
extern "C" {
int nvmlInit_v2();
int nvmlDeviceGetHandleByUUID(const char* uuid, void** device);
int nvmlDeviceGetCurrentClocksThrottleReasons(void* device, unsigned long long* reasons);
}

namespace rb {
namespace {

constexpr unsigned long long kPowerReasons = 0x04 | 0x80;
constexpr unsigned long long kHeatReasons = 0x20 | 0x40;
constexpr unsigned long long kHardwareSlowdown = 0x08;

struct Nvml {
  SharedLibrary library{"libnvidia-ml.so.1"};
  RB_IMPORT(nvmlInit_v2);
  RB_IMPORT(nvmlDeviceGetHandleByUUID);
  RB_IMPORT(nvmlDeviceGetCurrentClocksThrottleReasons);
  bool ready = nvmlInit_v2() == 0;
};

}  // namespace

std::optional<std::string> nvidia_throttling(const std::string& uuid) {
  unsigned long long reasons = 0;
  try {
    static const Nvml nvml;
    void* device = nullptr;
    if (!nvml.ready || nvml.nvmlDeviceGetHandleByUUID(("GPU-" + uuid).c_str(), &device) != 0 ||
        nvml.nvmlDeviceGetCurrentClocksThrottleReasons(device, &reasons) != 0) {
      return std::nullopt;
    }
  } catch (const DeviceError&) {
    return std::nullopt;
  }
  if ((reasons & kHeatReasons) != 0) return "it is too hot";
  if ((reasons & kPowerReasons) != 0) return "it is at its power limit";
  if ((reasons & kHardwareSlowdown) != 0) return "its hardware slowed it down";
  return std::nullopt;
}

}  // namespace rb
