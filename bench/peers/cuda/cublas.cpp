#include <cublas_v2.h>
#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include "backends/cuda/cuda_device.h"
#include "cases/adapter.h"
#include "core/names.h"
#include "core/shared_library.h"
#include "oracle/verdict.h"
#include "peers/blas.h"
#include "peers/peers.h"

namespace rb {
namespace {

constexpr std::uint64_t kWorkspaceBytes = 32 << 20;  // what NVIDIA advises for an H100

struct Cublas {
  SharedLibrary library{fmt::format("libcublas.so.{}", CUBLAS_VER_MAJOR), RB_CUDA_LIBRARY_DIR};
  RB_IMPORT(cublasCreate_v2);
  RB_IMPORT(cublasDestroy_v2);
  RB_IMPORT(cublasGetVersion_v2);
  RB_IMPORT(cublasSetStream_v2);
  RB_IMPORT(cublasSetWorkspace_v2);
  RB_IMPORT(cublasSetPointerMode_v2);
};

const Cublas& cublas() {
  static const Cublas functions;
  return functions;
}

void check_cublas(cublasStatus_t status, std::string_view call) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  const auto message = fmt::format("{} failed with status {}", call, static_cast<int>(status));
  if (status == CUBLAS_STATUS_ALLOC_FAILED) throw OutOfMemory(message);
  throw DeviceError(message);
}

#define RB_CUBLAS(function, ...) check_cublas(cublas().function(__VA_ARGS__), #function)

// The routines for f16 and bf16 round their result to that type, so they do not compute ours.
constexpr auto kRoutines = std::to_array<BlasRoutines>({
    {Op::dot, {"Sdot", "Ddot"}},
    {Op::sumsq, {"Sdot", "Ddot"}},
    {Op::asum, {"Sasum", "Dasum", "Scasum", "Dzasum"}},
    {Op::nrm2, {"Snrm2", "Dnrm2", "Scnrm2", "Dznrm2"}},
    {Op::iamax, {"Isamax", "Idamax", "Icamax", "Izamax"}},
});

bool needs_64_bits(const Problem& problem) {
  return std::max(problem.extent(), problem.stride()) > std::uint64_t{INT_MAX};
}

// What every call needs: a routine, and a handle on the device's stream.
class CublasReducer : public Adapter {
 protected:
  CublasReducer(const Problem& problem, Device& device, const std::string& routine,
                cublasPointerMode_t scalars)
      : Adapter(problem),
        name_("cublas" + routine + (needs_64_bits(problem) ? "_64" : "")),
        routine_(cublas().library.symbol(name_.c_str())),
        workspace_(device.allocate(kWorkspaceBytes)) {
    dynamic_cast<CudaDevice&>(device).make_current();
    cublasHandle_t handle = nullptr;
    RB_CUBLAS(cublasCreate_v2, &handle);
    handle_.reset(handle, cublas().cublasDestroy_v2);
    // In this order: setting the stream resets the workspace.
    RB_CUBLAS(cublasSetStream_v2, handle, static_cast<cudaStream_t>(device.handle()));
    RB_CUBLAS(cublasSetWorkspace_v2, handle, workspace_.memory, kWorkspaceBytes);
    RB_CUBLAS(cublasSetPointerMode_v2, handle, scalars);
    int version = 0;
    RB_CUBLAS(cublasGetVersion_v2, handle, &version);
    notes = {{"routine", name_},
             {"loaded_version",
              fmt::format("{}.{}.{}", version / 10000, version / 100 % 100, version % 100)}};
  }

  // The types of `arguments` must be those of the routine's parameters after the handle.
  template <class... Arguments>
  void call(Arguments... arguments) const {
    using Routine = cublasStatus_t (*)(cublasHandle_t, Arguments...);
    check_cublas(reinterpret_cast<Routine>(routine_)(handle_.get(), arguments...), name_);
  }

 private:
  std::string name_;
  void* routine_;
  Buffer workspace_;
  std::shared_ptr<cublasContext> handle_;
};

// `Int` is the type of the routine's counts, strides and indices.
template <class Int>
class LevelOneReducer final : public CublasReducer {
 public:
  LevelOneReducer(const Problem& problem, Device& device)
      : CublasReducer(problem, device, fmt::format("{}_v2", find_routine(kRoutines, problem)),
                      CUBLAS_POINTER_MODE_DEVICE) {}

  void enqueue(Device& /*device*/, const Operands& operands) const override {
    const auto n = static_cast<Int>(problem().n());
    const auto stride = static_cast<Int>(problem().stride());
    const void* x = first_element(operands.x);
    void* out = address_of(operands.out);
    if (problem().op != Op::dot && problem().op != Op::sumsq) return call(n, x, stride, out);
    call(n, x, stride, first_element(operands.y), stride, out);
  }

  [[nodiscard]] Value answer(const OutputBuffer& output, const Operands& operands) const override {
    const Value written = Adapter::answer(output, operands);
    if (problem().op != Op::iamax || is_poison(written)) return written;
    return Value::of(Type::i64, std::int64_t{written.as<Int>()});
  }
};

template <class Int>
class MatrixVectorReducer final : public CublasReducer {
 public:
  MatrixVectorReducer(const Problem& problem, Device& device)
      : CublasReducer(problem, device,
                      fmt::format("{}gemv{}", problem.type == Type::f32 ? 'S' : 'D',
                                  MatrixVector(problem).matrices > 1 ? "StridedBatched" : "_v2"),
                      CUBLAS_POINTER_MODE_HOST),
        product_(problem),
        ones_(ones_for(problem, device)) {}

  void enqueue(Device& /*device*/, const Operands& operands) const override {
    if (problem().type == Type::f32) return multiply<float>(operands);
    multiply<double>(operands);
  }

 private:
  template <class T>
  void multiply(const Operands& operands) const {
    const T one = 1;
    const T zero = 0;
    const cublasOperation_t how = product_.transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
    const auto m = static_cast<Int>(product_.m);
    const auto n = static_cast<Int>(product_.n);
    const void* x = first_element(operands.x);
    const void* ones = address_of(ones_);
    void* out = address_of(operands.out);
    if (product_.matrices == 1)
      return call(how, m, n, &one, x, m, ones, Int{1}, &zero, out, Int{1});
    const long long outputs = m;
    call(how, m, n, &one, x, m, outputs * n, ones, Int{1}, 0LL, &zero, out, Int{1}, outputs,
         static_cast<Int>(product_.matrices));
  }

  MatrixVector product_;
  Buffer ones_;
};

template <class Int>
Prepared reducer_for(const Problem& problem, Device& device) {
  if (problem.is_whole()) return std::make_shared<LevelOneReducer<Int>>(problem, device);
  return std::make_shared<MatrixVectorReducer<Int>>(problem, device);
}

std::optional<Skip> refusal(const Problem& problem, const DeviceInfo& /*device*/,
                            const Params& /*params*/) {
  if (!problem.is_whole()) {
    if (auto skip = matrix_vector_refusal("cuBLAS", problem)) return skip;
  } else if (find_routine(kRoutines, problem) == nullptr) {
    return not_offered("cuBLAS", problem);
  }
  if (needs_64_bits(problem) && CUBLAS_VER_MAJOR < 12) {
    return Skip{"cuBLAS takes 64-bit counts only from version 12"};
  }
  return std::nullopt;
}

Prepared prepare(const Problem& problem, Device& device, const Params& /*params*/) {
  try {
    cublas();
  } catch (const DeviceError& error) {
    return Skip{fmt::format("cuBLAS does not load ({}): install it, or add its folder to "
                            "LD_LIBRARY_PATH",
                            error.what()),
                Reason::not_built};
  }
  return needs_64_bits(problem) ? reducer_for<std::int64_t>(problem, device)
                                : reducer_for<int>(problem, device);
}

}  // namespace

PeerCalls cublas_calls() {
  return {fmt::format("{}.{}.{}", CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH), refusal,
          prepare};
}

}  // namespace rb
