#include "peers/host/adapters.h"

#include <fmt/core.h>

#include "backends/host/host_reducer.h"
#include "backends/host/isa.h"
#include "peers/common/peers.h"
#include "peers/host/standard_calls.h"

#ifdef TBB_VERSION_TEXT
#include <tbb/global_control.h>
#endif

namespace rb::host {
namespace {

#ifdef _LIBCPP_VERSION
constexpr std::string_view kLibrary = "libc++";
constexpr int kRelease = _LIBCPP_VERSION;
#else
constexpr std::string_view kLibrary = "libstdc++";
constexpr int kRelease = _GLIBCXX_RELEASE;
#endif

// A plain comparison, which is what vectorises, orders neither NaN nor the two zeros.
constexpr Rules kComparisonRules = {.nan_undefined = true, .zeros_unordered = true};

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

class StandardPeer final : public Strategy {
 public:
  StandardPeer(StrategyInfo info, Algorithm algorithm)
      : Strategy(std::move(info)), algorithm_(algorithm) {}

  [[nodiscard]] std::vector<Parameter> parameters(const Problem& /*problem*/,
                                                  const DeviceInfo& /*device*/,
                                                  const Params& /*params*/) const override {
    return {isa_parameter()};
  }

  [[nodiscard]] std::optional<Skip> refusal(const Problem& problem, const DeviceInfo& /*device*/,
                                            const Params& params) const override {
    if (auto skip = isa_refusal(params)) return skip;
    if (call_for(Isa::portable, algorithm_, problem) == nullptr) {
      return not_offered(info().name, problem);
    }
    if (problem.stride() != 1) return Skip{"the standard library has no strided iterator"};
    return std::nullopt;
  }

  [[nodiscard]] Prepared prepare(const Problem& problem, Device& device,
                                 const Params& params) const override {
    const Isa isa = chosen_isa(params);
    auto reducer = std::make_shared<StandardReducer>(problem, call_for(isa, algorithm_, problem));
    reducer->params["ISA"] = name_of(isa);
    if (algorithm_ == Algorithm::reduce) {
      reducer->notes["threads"] =
          std::to_string(limit_tbb_threads(device.info().limits.compute_units));
      reducer->notes["scratch"] = "oneTBB allocates its tasks inside the call";
    }
    return reducer;
  }

 private:
  Algorithm algorithm_;
};

}  // namespace

StrategyPtr std_accumulate_peer() {
  return std::make_shared<StandardPeer>(
      StrategyInfo{.name = "std_accumulate",
                   .description = "the standard library's loop: in order, on one thread",
                   .backends = {Backend::host},
                   .rules = kComparisonRules,
                   .peer = true,
                   .library = std::string(kLibrary),
                   .version = std::to_string(kRelease),
                   .usage = "std::accumulate or std::inner_product, from <numeric>"},
      Algorithm::accumulate);
}

StrategyPtr std_reduce_peer() {
  StrategyInfo info{.name = "std_reduce",
                    .description = "the standard library's parallel reduction, on oneTBB",
                    .backends = {Backend::host},
                    .rules = kComparisonRules,
                    .peer = true,
                    .library = "oneTBB",
                    .usage = "std::reduce or std::transform_reduce with std::execution::par_unseq"};
#ifdef TBB_VERSION_TEXT
  info.version = TBB_VERSION_TEXT;
  return std::make_shared<StandardPeer>(std::move(info), Algorithm::reduce);
#else
  return missing_peer(std::move(info), "install libtbb-dev and rebuild");
#endif
}

}  // namespace rb::host
