// OpenBLAS starts spinning threads as soon as it is loaded, so it is loaded only once a case needs
// it. The Fortran entry points are used: they count indices from 1 and return 0 for no elements.

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "backends/host/host_reducer.h"
#include "cases/adapter.h"
#include "core/shared_library.h"
#include "peers/blas.h"
#include "peers/peers.h"

namespace rb {
namespace {

using host::HostReducer;

constexpr const char* kSharedLibrary = "libopenblas.so.0";

constexpr auto kRoutines = std::to_array<BlasRoutines>({
    {Op::sum, {"ssum_", "dsum_"}},
    {Op::dot, {"sdot_", "ddot_"}},
    {Op::sumsq, {"sdot_", "ddot_"}},
    {Op::asum, {"sasum_", "dasum_", "scasum_", "dzasum_"}},
    {Op::nrm2, {"snrm2_", "dnrm2_", "scnrm2_", "dznrm2_"}},
    {Op::min, {"smin_", "dmin_"}},
    {Op::max, {"smax_", "dmax_"}},
    {Op::argmin, {"ismin_", "idmin_"}},
    {Op::argmax, {"ismax_", "idmax_"}},
    {Op::iamax, {"isamax_", "idamax_", "icamax_", "izamax_"}},
});

class OpenBlasReducer final : public HostReducer {
 public:
  OpenBlasReducer(const Problem& problem, void* routine)
      : HostReducer(problem),
        routine_(routine),
        n_(static_cast<int>(problem.n())),
        stride_(static_cast<int>(problem.stride())) {}

 private:
  template <class Answer>
  Answer call(const std::byte* x, const std::byte* y) const {
    using Unary = Answer (*)(const int*, const void*, const int*);
    using Binary = Answer (*)(const int*, const void*, const int*, const void*, const int*);
    const Op op = problem().op;
    if (op != Op::dot && op != Op::sumsq)
      return reinterpret_cast<Unary>(routine_)(&n_, x, &stride_);
    return reinterpret_cast<Binary>(routine_)(&n_, x, &stride_, op == Op::dot ? y : x, &stride_);
  }

  Value reduce(const std::byte* x, const std::byte* y, std::byte* /*workspace*/) const override {
    const Type type = problem().result_type();
    if (type == Type::f32) return Value::of(type, call<float>(x, y));
    if (type == Type::f64) return Value::of(type, call<double>(x, y));
    return Value::of(type, std::int64_t{call<int>(x, y)} - 1 + info(problem().op).first_index);
  }

  void* routine_;
  int n_;
  int stride_;
};

template <class T>
class MatrixVectorReducer final : public Adapter {
 public:
  MatrixVectorReducer(const Problem& problem, Device& device, void* routine)
      : Adapter(problem),
        gemv_(reinterpret_cast<Gemv>(routine)),
        product_(problem),
        ones_(ones_for(problem, device)) {}

  void enqueue(Device& /*device*/, const Operands& call) const override {
    const T one = 1;
    const T zero = 0;
    const int step = 1;
    const auto m = static_cast<int>(product_.m);
    const auto n = static_cast<int>(product_.n);
    const auto* x = static_cast<const T*>(first_element(call.x));
    auto* out = reinterpret_cast<T*>(address_of(call.out));
    for (std::uint64_t k = 0; k < product_.matrices; ++k) {
      gemv_(product_.transposed ? "T" : "N", &m, &n, &one, x + k * m * n, &m, address_of(ones_),
            &step, &zero, out + k * m, &step);
    }
  }

 private:
  using Gemv = void (*)(const char*, const int*, const int*, const T*, const T*, const int*,
                        const void*, const int*, const T*, T*, const int*);

  Gemv gemv_;
  MatrixVector product_;
  Buffer ones_;
};

const char* routine_for(const Problem& problem) {
  if (problem.is_whole()) return find_routine(kRoutines, problem);
  return problem.type == Type::f32 ? "sgemv_" : "dgemv_";
}

std::shared_ptr<Reducer> reducer_for(const Problem& problem, Device& device, void* routine) {
  if (problem.is_whole()) return std::make_shared<OpenBlasReducer>(problem, routine);
  if (problem.type == Type::f32) {
    return std::make_shared<MatrixVectorReducer<float>>(problem, device, routine);
  }
  return std::make_shared<MatrixVectorReducer<double>>(problem, device, routine);
}

std::optional<Skip> refusal(const Problem& problem, const DeviceInfo& /*device*/,
                            const Params& /*params*/) {
  std::uint64_t largest = std::max(problem.n(), problem.stride());
  if (!problem.is_whole()) {
    if (auto skip = matrix_vector_refusal("OpenBLAS", problem)) return skip;
    const MatrixVector product(problem);
    largest = std::max(product.m, product.n);
  }
  if (routine_for(problem) == nullptr) return not_offered("OpenBLAS", problem);
  if (largest > std::uint64_t{std::numeric_limits<int>::max()}) {
    return Skip{"OpenBLAS takes counts and strides of at most 2^31 - 1"};
  }
  if (problem.n() == 0 && info(problem.op).family == Family::extreme) {
    return Skip{"OpenBLAS has no minimum or maximum of no elements"};
  }
  return std::nullopt;
}

Prepared prepare(const Problem& problem, Device& device, const Params& /*params*/) {
  std::optional<SharedLibrary> library;
  try {
    library.emplace(kSharedLibrary);
  } catch (const DeviceError&) {
    return Skip{fmt::format("{} does not load: install libopenblas0", kSharedLibrary),
                Reason::not_built};
  }
  // OpenBLAS heeds the affinity mask but not a container's CPU quota.
  const int threads = std::min(library->symbol<int()>("openblas_get_num_threads")(),
                               static_cast<int>(device.info().limits.compute_units));
  library->symbol<void(int)>("openblas_set_num_threads")(threads);

  const char* routine = routine_for(problem);
  auto reducer = reducer_for(problem, device, library->symbol(routine));
  reducer->notes = {{"routine", routine},
                    {"core", library->symbol<const char*()>("openblas_get_corename")()},
                    {"build", library->symbol<const char*()>("openblas_get_config")()},
                    {"threads", std::to_string(threads)}};
  return reducer;
}

}  // namespace

PeerCalls openblas_calls() { return {RB_OPENBLAS_VERSION, refusal, prepare}; }

}  // namespace rb
