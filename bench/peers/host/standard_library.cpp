#include <fmt/format.h>

#include "backends/host/host_reducer.h"
#include "backends/host/isa.h"
#include "peers/host/standard_calls.h"
#include "peers/peers.h"

#ifdef TBB_VERSION_TEXT
#include <tbb/global_control.h>
#endif

namespace rb {
namespace {

using namespace host;

StandardCall call_for([[maybe_unused]] Isa isa, Algorithm algorithm, const Problem& problem) {
#ifdef HAS_X86_CALLS
  if (isa == Isa::avx512) return avx512_call(algorithm, problem.op, problem.type);
  if (isa == Isa::avx2) return avx2_call(algorithm, problem.op, problem.type);
#endif
  return baseline_call(algorithm, problem.op, problem.type);
}

class StandardReducer final : public HostReducer {
 public:
  StandardReducer(const Problem& problem, StandardCall call) : HostReducer(problem), call_(call) {}

 private:
  Value reduce(const std::byte* x, const std::byte* y, std::byte* /*workspace*/) const override {
    return {problem().result_type(), call_(x, y, problem().n())};
  }

  StandardCall call_;
};

// oneTBB heeds the affinity mask but not a container's CPU quota. Returns its number of threads.
std::uint64_t limit_tbb_threads(std::uint64_t cpus) {
#ifdef TBB_VERSION_TEXT
  static const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, cpus);
#endif
  return cpus;
}

std::optional<Skip> refusal(Algorithm algorithm, const Problem& problem,
                            const DeviceInfo& /*device*/, const Params& params) {
  if (auto skip = isa_refusal(params)) return skip;
  if (!problem.is_whole()) return whole_arrays_only();
  if (call_for(Isa::portable, algorithm, problem) == nullptr) {
    return not_offered(algorithm == Algorithm::reduce ? "std_reduce" : "std_accumulate", problem);
  }
  if (problem.stride() != 1) return Skip{"the standard library has no strided iterator"};
  return std::nullopt;
}

Prepared prepare(Algorithm algorithm, const Problem& problem, Device& device,
                 const Params& params) {
  const Isa isa = chosen_isa(params);
  auto reducer = std::make_shared<StandardReducer>(problem, call_for(isa, algorithm, problem));
  reducer->params["ISA"] = name_of(isa);
  if (algorithm == Algorithm::reduce) {
    reducer->notes["threads"] =
        std::to_string(limit_tbb_threads(device.info().limits.compute_units));
    reducer->notes["scratch"] = "oneTBB allocates its tasks inside the call";
  }
  return reducer;
}

}  // namespace

PeerCalls standard_library_calls(Algorithm algorithm, std::string version) {
  return {std::move(version), std::bind_front(refusal, algorithm),
          std::bind_front(prepare, algorithm),
          [](const Problem&) { return std::vector{isa_parameter()}; }};
}

}  // namespace rb
