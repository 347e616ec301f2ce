#include <clblast.h>
#include <fmt/format.h>

#include <climits>
#include <complex>
#include <utility>

#include "backends/opencl/opencl_buffer.h"
#include "peers/common/absence.h"
#include "peers/common/outbox_reducer.h"
#include "peers/opencl/adapters.h"
#include "peers/opencl/support.h"

namespace rb {
namespace {

using clblast::StatusCode;

// Its kernels index with int, and their loops step past the end by up to a grid's width.
constexpr std::uint64_t kLargestIndex = INT_MAX - (1 << 20);

struct Vector {
  cl::Buffer memory;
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
  return kFunction(call.n, call.out, 0, call.x.memory(), call.x.first, call.stride, &call.queue,
                   nullptr);
}

template <class T>
StatusCode dot(Call& call) {
  return clblast::Dot<T>(call.n, call.out, 0, call.x.memory(), call.x.first, call.stride,
                         call.y.memory(), call.y.first, call.stride, &call.queue);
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

class ClblastReducer final : public OutboxReducer {
 public:
  ClblastReducer(const Problem& problem, OpenclDevice& device)
      : OutboxReducer(problem, device, true),
        device_(device),
        routine_(routine_for(problem)),
        call_{.n = problem.n,
              .stride = problem.stride,
              .out = OpenclBuffer::native(output())(),
              .queue = device.queue()()} {
    notes["scratch"] = kAllocatesScratch;
  }

  // Compiles the routine by reducing the second of two elements. The index that comes back also
  // shows whether this version counts from the start of the buffer, as 1.5 does.
  StatusCode rehearse() {
    const auto pair = device_.allocate(2 * info(problem().type).bytes);
    device_.fill(*pair, 0x3f800000);  // a positive number in any type
    const Vector second{OpenclBuffer::native(*pair), 1};
    Call call{1, 1, second, second, call_.out, call_.queue};
    const StatusCode status = routine_(call);
    std::uint32_t index = 0;
    output().read(0, std::as_writable_bytes(std::span(&index, 1)));
    counts_from_buffer_ = index == 1;
    return status;
  }

  void arm(const Input& input) override {
    call_.x = locate(input, input.x);
    call_.y = locate(input, input.y);
    OutboxReducer::arm(input);
  }

  void enqueue(const Input& /*input*/) override { check_clblast(routine_(call_)); }

 private:
  Vector locate(const Input& input, std::uint64_t array) {
    if (array + problem().extent() <= kLargestIndex) {
      return {OpenclBuffer::native(*input.buffer), array + problem().offset};
    }
    return {window_on(device_, input, array, problem()), problem().offset};
  }

  [[nodiscard]] Value convert(Value written) const override {
    if (info(problem().op).family != Family::position) return written;
    std::uint64_t index = written.as<std::uint32_t>();
    // Where no element beats its starting value it writes 0, meaning the first.
    if (counts_from_buffer_ && index != 0) index = (index - call_.x.first) / call_.stride;
    return Value::of(Type::i64, index + (is_iamax(problem().op) ? 1 : 0));
  }

  OpenclDevice& device_;
  Routine routine_;
  Call call_;
  bool counts_from_buffer_ = false;
};

class Clblast final : public Strategy {
 public:
  using Strategy::Strategy;

  [[nodiscard]] std::optional<Skip> refusal(const Problem& problem, const DeviceInfo& device,
                                            const Params& /*params*/) const override {
    if (routine_for(problem) == nullptr) return not_offered(info().library, problem);
    return opencl_peer_refusal(info().library, problem, device, kLargestIndex);
  }

  [[nodiscard]] Prepared prepare(const Problem& problem, Device& device,
                                 const Params& /*params*/) const override {
    auto& target = dynamic_cast<OpenclDevice&>(device);
    static CacheKeeper cache([](cl_context) { clblast::ClearCache(); });
    cache.use(target.queue().getInfo<CL_QUEUE_CONTEXT>());

    auto reducer = std::make_unique<ClblastReducer>(problem, target);
    const StatusCode status = reducer->rehearse();
    if (status == StatusCode::kInvalidLocalThreadsTotal ||
        status == StatusCode::kInvalidLocalThreadsDim) {
      return Skip{"CLBlast's groups are larger than the device allows"};
    }
    check_clblast(status);
    return reducer;
  }
};

}  // namespace

StrategyPtr clblast_peer(StrategyInfo info) {
  info.version =
      fmt::format("{}.{}.{}", CLBLAST_VERSION_MAJOR, CLBLAST_VERSION_MINOR, CLBLAST_VERSION_PATCH);
  return std::make_shared<Clblast>(std::move(info));
}

}  // namespace rb
