#include <clblast.h>
#include <fmt/format.h>

#include <climits>
#include <complex>

#include "backends/opencl/opencl_program.h"
#include "cases/adapter.h"
#include "oracle/verdict.h"
#include "peers/opencl/support.h"
#include "peers/peers.h"

namespace rb {
namespace {

using clblast::StatusCode;

// Its kernels index with int, and their loops step past the end by up to a grid's width.
constexpr std::uint64_t kLargestIndex = INT_MAX - (1 << 20);

struct Vector {
  cl_mem memory;
  std::size_t first;
};

struct Call {
  std::size_t n;
  std::size_t stride;
  Vector x;
  Vector y;
  cl_mem out;
  cl_command_queue queue;
};

using Routine = StatusCode (*)(Call&);

template <auto kFunction>
StatusCode unary(Call& call) {
  return kFunction(call.n, call.out, 0, call.x.memory, call.x.first, call.stride, &call.queue,
                   nullptr);
}

template <class T>
StatusCode dot(Call& call) {
  return clblast::Dot<T>(call.n, call.out, 0, call.x.memory, call.x.first, call.stride,
                         call.y.memory, call.y.first, call.stride, &call.queue);
}

template <class T>
Routine routine_for(Op op) {
  if (op == Op::asum) return unary<clblast::Asum<T>>;
  if (op == Op::nrm2) return unary<clblast::Nrm2<T>>;
  if (op == Op::iamax) return unary<clblast::Amax<T>>;
  if constexpr (std::is_floating_point_v<T>) {
    if (op == Op::sum) return unary<clblast::Sum<T>>;
    if (op == Op::dot || op == Op::sumsq) return dot<T>;
    if (op == Op::argmin) return unary<clblast::Min<T>>;
    if (op == Op::argmax) return unary<clblast::Max<T>>;
  }
  return nullptr;
}

// The routines for f16 also add in f16, so they do not compute our operators.
Routine routine_for(const Problem& problem) {
  if (problem.type == Type::f32) return routine_for<float>(problem.op);
  if (problem.type == Type::f64) return routine_for<double>(problem.op);
  if (problem.type == Type::c64) return routine_for<std::complex<float>>(problem.op);
  if (problem.type == Type::c128) return routine_for<std::complex<double>>(problem.op);
  return nullptr;
}

// CLBlast's codes extend OpenCL's.
void check_clblast(StatusCode status) { check_opencl(static_cast<cl_int>(status), "CLBlast"); }

class ClblastReducer final : public Adapter {
 public:
  ClblastReducer(const Problem& problem, OpenclDevice& device)
      : Adapter(problem), routine_(routine_for(problem)), queue_(device.queue()()) {
    notes["scratch"] = kAllocatesScratch;
  }

  // Compiles the routine by reducing the second of two elements. The index that comes back also
  // shows whether this version counts from the start of the buffer, as 1.5 does.
  StatusCode rehearse(Device& device) {
    const Buffer pair = device.allocate(2 * info(problem().type).bytes);
    const OutputBuffer output(device, info(Type::c128).bytes, true);
    device.fill(pair, {Type::u32, 0x3f800000});  // a positive number in any type
    const Vector second{memory_of(pair), 1};
    Call call{1, 1, second, second, memory_of(output.view()), queue_};
    const StatusCode status = routine_(call);
    counts_from_buffer_ = output.first(Type::u32).bits == 1;
    return status;
  }

  std::optional<Buffer> own_buffer(Device& device, const ArrayView& array) const override {
    if (locate(array).first + problem().extent() <= kLargestIndex) return std::nullopt;
    return static_cast<OpenclDevice&>(device).own_buffer(array);
  }

  void enqueue(Device& /*device*/, const Operands& operands) const override {
    Call call{problem().n(),      problem().stride(),      locate(operands.x),
              locate(operands.y), memory_of(operands.out), queue_};
    check_clblast(routine_(call));
  }

  [[nodiscard]] Value answer(const OutputBuffer& output, const Operands& call) const override {
    const Value written = Adapter::answer(output, call);
    if (info(problem().op).family != Family::position || is_poison(written)) return written;
    std::uint64_t index = written.as<std::uint32_t>();
    // Where no element beats its starting value it writes 0, meaning the first.
    if (counts_from_buffer_ && index != 0)
      index = (index - locate(call.x).first) / problem().stride();
    return Value::of(Type::i64, index + info(problem().op).first_index);
  }

 private:
  [[nodiscard]] Vector locate(const ArrayView& array) const {
    return {memory_of(array), array.offset / info(problem().type).bytes + problem().offset()};
  }

  Routine routine_;
  cl_command_queue queue_;
  bool counts_from_buffer_ = false;
};

std::optional<Skip> refusal(const Problem& problem, const DeviceInfo& device,
                            const Params& /*params*/) {
  if (routine_for(problem) == nullptr) return not_offered("CLBlast", problem);
  return opencl_peer_refusal("CLBlast", problem, device, kLargestIndex);
}

Prepared prepare(const Problem& problem, Device& device, const Params& /*params*/) {
  auto& target = dynamic_cast<OpenclDevice&>(device);
  static CacheKeeper cache([](cl_context) { clblast::ClearCache(); });
  cache.use(target.queue().getInfo<CL_QUEUE_CONTEXT>());

  auto reducer = std::make_shared<ClblastReducer>(problem, target);
  const StatusCode status = reducer->rehearse(device);
  if (status == StatusCode::kInvalidLocalThreadsTotal ||
      status == StatusCode::kInvalidLocalThreadsDim) {
    return Skip{"CLBlast's groups are larger than the device allows"};
  }
  check_clblast(status);
  return reducer;
}

}  // namespace

PeerCalls clblast_calls() {
  return {
      fmt::format("{}.{}.{}", CLBLAST_VERSION_MAJOR, CLBLAST_VERSION_MINOR, CLBLAST_VERSION_PATCH),
      refusal, prepare};
}

}  // namespace rb
