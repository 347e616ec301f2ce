#include "peers/cuda/cub.h"

#include <algorithm>

#include "cases/adapter.h"
#include "core/names.h"
#include "peers/peers.h"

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

class CubReducer final : public Adapter {
 public:
  CubReducer(const Problem& problem, CubMode mode, const CubCall& sized)
      : Adapter(problem), routine_(routine_for(problem, mode)), sized_(sized) {
    accumulates = mode == CubMode::atomic;
    // The extremum, and then the scratch. Without scratch a call only asks how much it needs.
    workspace_bytes = kArrayAlignment + std::max<std::uint64_t>(sized.scratch_bytes, 1);
    notes["compiled_for"] = RB_CUB_ARCHITECTURES;  // CUB takes its tuning from this, not the GPU
  }

  void enqueue(Device& /*device*/, const Operands& operands) const override {
    CubCall call = sized_;
    call.x = first_element(operands.x);
    call.y = first_element(operands.y);
    call.out = address_of(operands.out);
    call.extremum = address_of(operands.workspace);
    call.scratch = address_of(operands.workspace) + kArrayAlignment;
    check_cub(routine_(call));
  }

 private:
  CubRoutine routine_;
  CubCall sized_;
};

std::optional<Skip> refusal(CubMode mode, const Problem& problem, const DeviceInfo& /*device*/,
                            const Params& params) {
  if (!problem.is_whole()) {
    return mode == CubMode::standard ? cub_segmented_refusal(problem, params) : whole_arrays_only();
  }
  if (routine_for(problem, mode) == nullptr) {
    return not_offered(mode == CubMode::standard ? "CUB" : "this mode of CUB", problem);
  }
  if (problem.stride() != 1) return Skip{"CUB is called on contiguous elements only"};
  const bool is_position = info(problem.op).family == Family::position;
  if (is_position && problem.n() == 0) return Skip{"CUB has no index for no elements"};
  const bool any_count = mode == CubMode::standard && (is_position || problem.op == Op::sum);
  if (!any_count && problem.n() > UINT32_MAX) {
    return Skip{"this call of CUB is built for counts below 2^32"};
  }
  return std::nullopt;
}

Prepared prepare(CubMode mode, const Problem& problem, Device& device, const Params& params) {
  auto& gpu = dynamic_cast<CudaDevice&>(device);
  gpu.make_current();
  if (!problem.is_whole()) return prepare_cub_segmented(problem, gpu, params);
  CubCall call{.n = problem.n(), .stream = gpu.stream()};
  const cudaError_t status = routine_for(problem, mode)(call);
  if (const auto skip = lack_of_code(status)) return *skip;
  check_cub(status);
  return std::make_shared<CubReducer>(problem, mode, call);
}

}  // namespace

PeerCalls cub_calls(CubMode mode) {
  return {RB_CUB_VERSION, std::bind_front(refusal, mode), std::bind_front(prepare, mode),
          mode == CubMode::standard ? cub_segmented_parameters : nullptr};
}

}  // namespace rb
