#include "peers/peers.h"

#include <fmt/format.h>

namespace rb {
namespace {

#ifdef _LIBCPP_VERSION
constexpr std::pair kStandardLibrary = {"libc++", _LIBCPP_VERSION};
#else
constexpr std::pair kStandardLibrary = {"libstdc++", _GLIBCXX_RELEASE};
#endif

struct Entry {
  const char* name;
  Backend backend;
  const char* library;
  const char* description;
  std::string usage;
  const char* how_to_get_it;
  PeerCalls calls;
  // A plain comparison, which is what vectorises, orders neither NaN nor the two zeros.
  Rules rules = {.nan_undefined = true, .zeros_unordered = true};
};

class Peer final : public Strategy {
 public:
  explicit Peer(const Entry& entry)
      : Strategy({entry.name,
                  entry.description,
                  {entry.backend},
                  entry.rules,
                  true,
                  entry.library,
                  entry.calls.version,
                  entry.usage}),
        entry_(entry) {}

  [[nodiscard]] std::vector<Parameter> parameters(const Problem& problem, const DeviceInfo&,
                                                  const Params&) const override {
    return entry_.calls.parameters ? entry_.calls.parameters(problem) : std::vector<Parameter>();
  }

  [[nodiscard]] std::optional<Skip> refusal(const Problem& problem, const DeviceInfo& device,
                                            const Params& params) const override {
    if (problem.outputs() == 0) return Skip{"there is no output to ask a library for"};
    if (!info().version.empty()) return entry_.calls.refusal(problem, device, params);
    return Skip{info().library + " was not built in: " + entry_.how_to_get_it, Reason::not_built};
  }

  [[nodiscard]] Prepared prepare(const Problem& problem, Device& device,
                                 const Params& params) const override {
    return entry_.calls.prepare(problem, device, params);
  }

 private:
  Entry entry_;
};

std::string cub_sum_requiring(const std::string& determinism) {
  return "cub::DeviceReduce::Sum(x, out, n, cuda::std::execution::env{stream, scratch, "
         "cuda::execution::require(cuda::execution::determinism::" +
         determinism + ")})";
}

}  // namespace

std::vector<StrategyPtr> peers() {
  const std::vector<Entry> entries = {
      {"cub", Backend::cuda, "CUB",
       "CUB's DeviceReduce in its default mode, and DeviceSegmentedReduce",
       "cub::DeviceReduce::Sum, Reduce, TransformReduce, ArgMin or ArgMax; for rows and segments, "
       "cub::DeviceSegmentedReduce",
       RB_HOW_TO_GET_CUB, RB_HAS_CUB ? cub_calls(CubMode::standard) : PeerCalls()},
      {"cub_atomic", Backend::cuda, "CUB", "CUB's sum in one launch, through atomics",
       cub_sum_requiring("not_guaranteed"), RB_HOW_TO_GET_CUB,
       RB_HAS_CUB_MODES ? cub_calls(CubMode::atomic) : PeerCalls()},
      {"cub_deterministic", Backend::cuda, "CUB", "CUB's sum with the same bits on any GPU",
       cub_sum_requiring("gpu_to_gpu"), RB_HOW_TO_GET_CUB,
       RB_HAS_CUB_MODES ? cub_calls(CubMode::deterministic) : PeerCalls()},
      {"cublas", Backend::cuda, "cuBLAS", "cuBLAS's level-1 routines, and gemv",
       "cublas?dot, cublas?asum, cublas?nrm2 or cublasI?amax, under CUBLAS_POINTER_MODE_DEVICE; "
       "along an axis, cublas?gemv with a vector of ones",
       "install the CUDA toolkit with cuBLAS and rebuild",
       RB_HAS_CUBLAS ? cublas_calls() : PeerCalls()},
      {"clblast", Backend::opencl, "CLBlast", "CLBlast's level-1 routines",
       "clblast::Sum, Dot, Asum, Nrm2, Min, Max or Amax", "install libclblast-dev and rebuild",
       RB_HAS_CLBLAST ? clblast_calls() : PeerCalls(),
       Rules{.any_tied_index = true, .nan_undefined = true}},
      {"boost_compute", Backend::opencl, "Boost.Compute", "Boost.Compute's algorithms",
       "boost::compute::reduce, transform_reduce, min_element or max_element",
       "install libboost-dev and rebuild",
       RB_HAS_BOOST_COMPUTE ? boost_compute_calls() : PeerCalls()},
      {"std_accumulate", Backend::host, kStandardLibrary.first,
       "the standard library's loop: in order, on one thread",
       "std::accumulate or std::inner_product, from <numeric>", "",
       standard_library_calls(Algorithm::accumulate, std::to_string(kStandardLibrary.second))},
      {"std_reduce", Backend::host, "oneTBB",
       "the standard library's parallel reduction, on oneTBB",
       "std::reduce or std::transform_reduce with std::execution::par_unseq",
       "install libtbb-dev and rebuild", standard_library_calls(Algorithm::reduce, RB_TBB_VERSION)},
      {"openblas", Backend::host, "OpenBLAS", "OpenBLAS's level-1 routines, and gemv",
       "?sum, ?dot, ?asum, ?nrm2, ?min, ?max, i?min, i?max or i?amax; along an axis, ?gemv with a "
       "vector of ones",
       "install libopenblas-dev and rebuild", openblas_calls()}};
  std::vector<StrategyPtr> all(entries.size());
  for (std::size_t k = 0; k < all.size(); ++k) all[k] = std::make_shared<Peer>(entries[k]);
  return all;
}

Skip not_offered(std::string_view library, const Problem& problem) {
  return {fmt::format("{} offers no {} of {}", library, info(problem.op).name,
                      info(problem.type).name)};
}

}  // namespace rb
