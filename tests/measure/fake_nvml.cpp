// Stands in for NVIDIA's management library. A GPU's UUID is its throttling reasons, in
// hexadecimal.
#include <string>

namespace {
unsigned long long reasons_of_last_device = 0;
}

extern "C" {

int nvmlInit_v2() { return 0; }

int nvmlDeviceGetHandleByUUID(const char* uuid, void** /*device*/) {
  if (std::string(uuid) == "GPU-absent") return 6;
  reasons_of_last_device = std::stoull(uuid + 4, nullptr, 16);
  return 0;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void* /*device*/, unsigned long long* reasons) {
  *reasons = reasons_of_last_device;
  return 0;
}
}
