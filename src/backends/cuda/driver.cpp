#include "backends/cuda/driver.h"

#include <fmt/format.h>

#include "core/names.h"

namespace rb {

const CudaDriver& cuda_driver() {
  static const CudaDriver driver = [] {
    const char* fix = "install NVIDIA's driver";
    try {
      const SharedLibrary library("libcuda.so.1");
      fix = "update NVIDIA's driver";
      return CudaDriver{library};
    } catch (const DeviceError& failure) {
      throw DeviceError(fmt::format("{}: {}", failure.what(), fix));
    }
  }();
  return driver;
}

std::string CudaVersion::text() const { return fmt::format("{}.{}", major, minor); }

CudaVersion cuda_driver_version() {
  int version = 0;
  RB_CUDA(cuDriverGetVersion, &version);
  return {version / 1000, version % 1000 / 10};
}

void check_cuda(CUresult status, std::string_view call) {
  if (status == CUDA_SUCCESS) return;
  const char* name = nullptr;
  cuda_driver().cuGetErrorName(status, &name);
  const auto message = fmt::format("{} failed with {}", call, name != nullptr ? name : "an error");
  if (status == CUDA_ERROR_OUT_OF_MEMORY) throw OutOfMemory(message);
  throw DeviceError(message);
}

int cuda_attribute(CUdevice device, CUdevice_attribute attribute) {
  int value = 0;
  RB_CUDA(cuDeviceGetAttribute, &value, attribute, device);
  return value;
}

int cuda_architecture(CUdevice device) {
  return 10 * cuda_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
         cuda_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}

}  // namespace rb
