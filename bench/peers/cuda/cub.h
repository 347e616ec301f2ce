// What the peers on CUB share.
#pragma once

#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include "backends/cuda/cuda_device.h"
#include "core/strategy.h"
#include "peers/cuda/cub_routines.h"

namespace rb {

inline void check_cub(cudaError_t status) {
  if (status == cudaSuccess) return;
  throw DeviceError(fmt::format("CUB failed with {}", cudaGetErrorName(status)));
}

// The build's architectures, or a toolkit newer than the driver, can leave a GPU without code.
inline std::optional<Skip> lack_of_code(cudaError_t status) {
  if (status != cudaErrorNoKernelImageForDevice && status != cudaErrorInvalidDeviceFunction &&
      status != cudaErrorUnsupportedPtxVersion && status != cudaErrorInsufficientDriver) {
    return std::nullopt;
  }
  return Skip{fmt::format("CUB was not built for this GPU and driver ({}): rebuild with "
                          "-DCMAKE_CUDA_ARCHITECTURES=native",
                          cudaGetErrorName(status)),
              Reason::not_built};
}

// The members of Strategy, for any problem but a whole array.
std::vector<Parameter> cub_segmented_parameters(const Problem& problem);
std::optional<Skip> cub_segmented_refusal(const Problem& problem, const Params& params);
Prepared prepare_cub_segmented(const Problem& problem, CudaDevice& device, const Params& params);

}  // namespace rb
