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

constexpr std::uint64_t kWorkspaceBytes = 4 << 20;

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

// `Int` is the type of the routine's counts, strides and indices.
template <class Int>
class CublasReducer final : public Adapter {
 public:
  CublasReducer(const Problem& problem, Device& device)
      : Adapter(problem),
        name_(fmt::format("cublas{}_v2{}", find_routine(kRoutines, problem),
                          sizeof(Int) == 8 ? "_64" : "")),
        routine_(cublas().library.symbol(name_.c_str())),
        workspace_(device.allocate(kWorkspaceBytes)) {
    dynamic_cast<CudaDevice&>(device).make_current();
    cublasHandle_t handle = nullptr;
    RB_CUBLAS(cublasCreate_v2, &handle);
    handle_.reset(handle, cublas().cublasDestroy_v2);
    // In this order: setting the stream resets the workspace.
    RB_CUBLAS(cublasSetStream_v2, handle, static_cast<cudaStream_t>(device.handle()));
    RB_CUBLAS(cublasSetWorkspace_v2, handle, workspace_.memory, kWorkspaceBytes);
    RB_CUBLAS(cublasSetPointerMode_v2, handle, CUBLAS_POINTER_MODE_DEVICE);
    int version = 0;
    RB_CUBLAS(cublasGetVersion_v2, handle, &version);
    notes = {{"routine", name_},
             {"loaded_version",
              fmt::format("{}.{}.{}", version / 10000, version / 100 % 100, version % 100)}};
  }

  void enqueue(Device& /*device*/, const Operands& operands) const override {
    check_cublas(call(operands), name_);
  }

  [[nodiscard]] Value answer(const OutputBuffer& output, const Operands& operands) const override {
    const Value written = Adapter::answer(output, operands);
    if (problem().op != Op::iamax || is_poison(written)) return written;
    return Value::of(Type::i64, std::int64_t{written.as<Int>()});
  }

 private:
  using Unary = cublasStatus_t (*)(cublasHandle_t, Int, const void*, Int, void*);
  using Binary = cublasStatus_t (*)(cublasHandle_t, Int, const void*, Int, const void*, Int, void*);

  cublasStatus_t call(const Operands& operands) const {
    const auto n = static_cast<Int>(problem().n());
    const auto stride = static_cast<Int>(problem().stride());
    const void* x = first_element(operands.x);
    void* out = address_of(operands.out);
    if (problem().op != Op::dot && problem().op != Op::sumsq) {
      return reinterpret_cast<Unary>(routine_)(handle_.get(), n, x, stride, out);
    }
    const void* y = first_element(operands.y);
    return reinterpret_cast<Binary>(routine_)(handle_.get(), n, x, stride, y, stride, out);
  }

  std::string name_;
  void* routine_;
  Buffer workspace_;
  std::shared_ptr<cublasContext> handle_;
};

std::optional<Skip> refusal(const Problem& problem, const DeviceInfo& /*device*/,
                            const Params& /*params*/) {
  if (find_routine(kRoutines, problem) == nullptr) return not_offered("cuBLAS", problem);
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
  if (needs_64_bits(problem)) return std::make_shared<CublasReducer<std::int64_t>>(problem, device);
  return std::make_shared<CublasReducer<int>>(problem, device);
}

}  // namespace

PeerCalls cublas_calls() {
  return {fmt::format("{}.{}.{}", CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH), refusal,
          prepare};
}

}  // namespace rb
