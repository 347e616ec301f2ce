// Stands in for NVIDIA's driver, as far as listing GPUs and loading modules. It has only the
// functions of CUDA 11.4, whatever header the back end was built with.
#include "fake_cuda.h"

#include <algorithm>
#include <cstring>

#define SUCCEEDS(function) \
  int function() { return 0; }

extern "C" {

FakeDriver fake_driver;

int cuInit(unsigned /*flags*/) { return fake_driver.init_status; }

int cuDriverGetVersion(int* version) {
  *version = fake_driver.version;
  return 0;
}

int cuDeviceGetCount(int* count) {
  const auto& gpus = fake_driver.architectures;
  *count = static_cast<int>(std::count_if(gpus.begin(), gpus.end(), [](int sm) { return sm > 0; }));
  return 0;
}

int cuDeviceGetAttribute(int* value, int attribute, int device) {
  constexpr int kIntegrated = 18;
  constexpr int kMajor = 75;
  constexpr int kMinor = 76;
  const int architecture = fake_driver.architectures.at(device);
  *value = attribute == kMajor        ? architecture / 10
           : attribute == kMinor      ? architecture % 10
           : attribute == kIntegrated ? static_cast<int>(fake_driver.integrated)
                                      : 1024;
  return 0;
}

int cuDevicePrimaryCtxRetain(void** context, int device) {
  fake_driver.retained = device;
  *context = &fake_driver.architectures.at(device);
  return 0;
}

int cuModuleLoadData(void** /*module*/, const char* image) {
  std::strncpy(fake_driver.module.data(), image, fake_driver.module.size() - 1);
  return 0;
}

SUCCEEDS(cuGetErrorName)
SUCCEEDS(cuDeviceGetName)
SUCCEEDS(cuDeviceGetUuid)
SUCCEEDS(cuDeviceGetUuid_v2)
SUCCEEDS(cuDeviceTotalMem_v2)
SUCCEEDS(cuDevicePrimaryCtxRelease_v2)
SUCCEEDS(cuCtxGetCurrent)
SUCCEEDS(cuCtxSetCurrent)
SUCCEEDS(cuCtxGetDevice)
SUCCEEDS(cuThreadExchangeStreamCaptureMode)
SUCCEEDS(cuStreamGetCtx)
SUCCEEDS(cuStreamCreate)
SUCCEEDS(cuStreamDestroy_v2)
SUCCEEDS(cuStreamSynchronize)
SUCCEEDS(cuEventCreate)
SUCCEEDS(cuEventDestroy_v2)
SUCCEEDS(cuEventRecord)
SUCCEEDS(cuEventElapsedTime)
SUCCEEDS(cuMemAlloc_v2)
SUCCEEDS(cuMemFree_v2)
SUCCEEDS(cuMemHostAlloc)
SUCCEEDS(cuMemFreeHost)
SUCCEEDS(cuMemcpyAsync)
SUCCEEDS(cuMemsetD32Async)
SUCCEEDS(cuMemsetD2D32Async)
SUCCEEDS(cuModuleUnload)
SUCCEEDS(cuModuleGetFunction)
SUCCEEDS(cuFuncGetAttribute)
SUCCEEDS(cuLaunchKernel)
}
