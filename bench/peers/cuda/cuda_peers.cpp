
#include <utility>

#include "peers/common/peers.h"
#include "peers/cuda/adapters.h"

#if RB_HAS_CUB || RB_HAS_CUBLAS
#include "backends/cuda/cuda_device.h"
#endif

namespace rb {
namespace {

StrategyInfo describe(std::string name, std::string library, std::string description,
                      std::string usage) {
  return {.name = std::move(name),
          .description = std::move(description),
          .backends = {Backend::cuda},
          .rules = {.nan_undefined = true, .zeros_unordered = true},
          .peer = true,
          .library = std::move(library),
          .usage = std::move(usage)};
}

StrategyPtr cub_if_built(StrategyInfo info, [[maybe_unused]] CubMode mode) {
#if RB_HAS_CUB
  if (mode == CubMode::standard || RB_HAS_CUB_MODES) return cub_peer(std::move(info), mode);
#endif
  return missing_peer(std::move(info), RB_HOW_TO_GET_CUB);
}

StrategyPtr cublas_if_built(StrategyInfo info) {
#if RB_HAS_CUBLAS
  return cublas_peer(std::move(info));
#else
  return missing_peer(std::move(info), "install the CUDA toolkit with cuBLAS and rebuild");
#endif
}

}  // namespace

#if RB_HAS_CUB || RB_HAS_CUBLAS
CUstream enter_context(Device& device) {
  const auto& gpu = dynamic_cast<CudaDevice&>(device);
  RB_CUDA(cuCtxSetCurrent, gpu.context());
  return gpu.stream();
}
#endif

std::vector<StrategyPtr> cuda_peers() {
  const auto sum_requiring = [](const std::string& determinism) {
    return "cub::DeviceReduce::Sum(x, out, n, cuda::std::execution::env{stream, scratch, "
           "cuda::execution::require(cuda::execution::determinism::" +
           determinism + ")})";
  };
  return {
      cub_if_built(describe("cub", "CUB", "CUB's DeviceReduce in its default mode",
                            "cub::DeviceReduce::Sum, Reduce, TransformReduce, ArgMin or ArgMax"),
                   CubMode::standard),
      cub_if_built(describe("cub_atomic", "CUB", "CUB's sum in one launch, through atomics",
                            sum_requiring("not_guaranteed")),
                   CubMode::atomic),
      cub_if_built(describe("cub_deterministic", "CUB", "CUB's sum with the same bits on any GPU",
                            sum_requiring("gpu_to_gpu")),
                   CubMode::deterministic),
      cublas_if_built(describe("cublas", "cuBLAS", "cuBLAS's level-1 routines",
                               "cublas?dot, cublas?asum, cublas?nrm2 or cublasI?amax, under "
                               "CUBLAS_POINTER_MODE_DEVICE"))};
}

}  // namespace rb
