#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "backends/cuda/cuda_device.h"
#include "core/error.h"
#include "peers/common/absence.h"
#include "peers/common/outbox_reducer.h"
#include "peers/cuda/adapters.h"
#include "peers/cuda/cub_routines.h"
#include "peers/cuda/first_element.h"

namespace rb {
namespace {

CubRoutine routine_for(const Problem& problem, CubMode mode) {
  if (mode == CubMode::standard) return cub_default(problem.op, problem.type);
#if RB_HAS_CUB_MODES
  if (problem.op == Op::sum) {
    return (mode == CubMode::atomic ? cub_atomic_sum : cub_deterministic_sum)(problem.type);
  }
#endif
  return nullptr;
}

void check_cub(cudaError_t status) {
  if (status == cudaSuccess) return;
  throw DeviceError(fmt::format("CUB failed with {}", cudaGetErrorName(status)));
}

// The build's architectures, or a toolkit newer than the driver, can leave a GPU without code.
bool has_no_code(cudaError_t status) {
  return status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction ||
         status == cudaErrorUnsupportedPtxVersion || status == cudaErrorInsufficientDriver;
}

class CubReducer final : public OutboxReducer {
 public:
  CubReducer(const Problem& problem, CudaDevice& device, CubMode mode, const CubCall& sized)
      : OutboxReducer(problem, device, mode != CubMode::atomic),
        routine_(routine_for(problem, mode)),
        scratch_(device.allocate(std::max<std::uint64_t>(sized.scratch_bytes, 1))),
        extremum_(device.allocate(info(problem.type).bytes)),
        call_(sized) {
    call_.scratch = CudaBuffer::pointer<void>(*scratch_);
    call_.extremum = CudaBuffer::pointer<void>(*extremum_);
    call_.out = CudaBuffer::pointer<void>(output());
    notes["compiled_for"] = RB_CUB_ARCHITECTURES;  // CUB takes its tuning from this, not the GPU
  }

  void enqueue(const Input& input) override {
    call_.x = first_element(input, input.x, problem());
    call_.y = first_element(input, input.y, problem());
    check_cub(routine_(call_));
  }

 private:
  CubRoutine routine_;
  std::unique_ptr<Buffer> scratch_;
  std::unique_ptr<Buffer> extremum_;
  CubCall call_;
};

class Cub final : public Strategy {
 public:
  Cub(StrategyInfo info, CubMode mode) : Strategy(std::move(info)), mode_(mode) {}

  [[nodiscard]] std::optional<Skip> refusal(const Problem& problem, const DeviceInfo& /*device*/,
                                            const Params& /*params*/) const override {
    if (routine_for(problem, mode_) == nullptr) {
      return not_offered(mode_ == CubMode::standard ? "CUB" : "this mode of CUB", problem);
    }
    if (problem.stride != 1) return Skip{"CUB is called on contiguous elements only"};
    const bool is_position = rb::info(problem.op).family == Family::position;
    if (is_position && problem.n == 0) return Skip{"CUB has no index for no elements"};
    const bool any_count = mode_ == CubMode::standard && (is_position || problem.op == Op::sum);
    if (!any_count && problem.n > UINT32_MAX) {
      return Skip{"this call of CUB is built for counts below 2^32"};
    }
    return std::nullopt;
  }

  [[nodiscard]] Prepared prepare(const Problem& problem, Device& device,
                                 const Params& /*params*/) const override {
    auto& gpu = dynamic_cast<CudaDevice&>(device);
    CubCall call{.n = problem.n, .stream = gpu.stream()};
    const cudaError_t status = routine_for(problem, mode_)(call);
    if (has_no_code(status)) {
      return Skip{fmt::format("CUB was not built for this GPU and driver ({}): rebuild with "
                              "-DCMAKE_CUDA_ARCHITECTURES=native",
                              cudaGetErrorName(status)),
                  "not_built"};
    }
    check_cub(status);
    return std::make_unique<CubReducer>(problem, gpu, mode_, call);
  }

 private:
  CubMode mode_;
};

}  // namespace

StrategyPtr cub_peer(StrategyInfo info, CubMode mode) {
  info.version = RB_CUB_VERSION;
  return std::make_shared<Cub>(std::move(info), mode);
}

}  // namespace rb
