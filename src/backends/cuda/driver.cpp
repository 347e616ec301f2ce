#include "backends/cuda/driver.h"

#include <fmt/format.h>

#include "core/names.h"

namespace rb {

const CudaDriver& cuda_driver() {
  static const CudaDriver driver;
  return driver;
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

}  // namespace rb
