#include <fmt/format.h>

#include <boost/compute/algorithm/max_element.hpp>
#include <boost/compute/algorithm/min_element.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/transform_reduce.hpp>
#include <boost/compute/function.hpp>
#include <boost/compute/utility/program_cache.hpp>
#include <boost/version.hpp>

#include "backends/opencl/opencl_program.h"
#include "cases/adapter.h"
#include "oracle/verdict.h"
#include "peers/opencl/support.h"
#include "peers/peers.h"

namespace rb {
namespace {

namespace compute = boost::compute;

// Its kernels index with uint, and round their ranges up.
constexpr std::uint64_t kLargestIndex = UINT32_MAX - (1 << 20);

struct Call {
  const Problem& problem;
  compute::command_queue& queue;
  compute::buffer out;
  compute::buffer x;
  compute::buffer y;
  std::int64_t& index;  // searches return on the host

  template <class T>
  [[nodiscard]] compute::buffer_iterator<T> at(const compute::buffer& array,
                                               std::uint64_t i) const {
    return {array, problem.offset() + i};
  }
  template <class T>
  [[nodiscard]] auto begin() const {
    return at<T>(x, 0);
  }
  template <class T>
  [[nodiscard]] auto end() const {
    return at<T>(x, problem.n());
  }
  template <class T>
  [[nodiscard]] compute::buffer_iterator<T> result() const {
    return {out, 0};
  }
};

using Routine = void (*)(Call&);

// Operators chosen at run time share one instantiation; the device compiles each on its own.
template <class Signature, class T>
compute::function<Signature> define(std::string_view parameters, std::string_view expression) {
  return compute::make_function_from_source<Signature>(
      "apply",
      fmt::format("{0} apply({1}) {{ return {2}; }}\n", compute::type_name<T>(),
                  fmt::format(fmt::runtime(parameters), compute::type_name<T>()), expression));
}

template <class T>
compute::function<T(T)> term(Op op) {
  return op == Op::sumsq ? define<T(T), T>("{0} a", "a * a") : compute::function<T(T)>("fabs");
}

template <class T>
compute::function<T(T, T)> combiner(Op op) {
  // OpenCL's min and max are undefined for infinities.
  constexpr bool kReal = std::is_floating_point_v<T>;
  if (op == Op::min) return compute::function<T(T, T)>(kReal ? "fmin" : "min");
  if (op == Op::max) return compute::function<T(T, T)>(kReal ? "fmax" : "max");
  return define<T(T, T), T>("{0} a, {0} b", op == Op::bit_and  ? "a & b"
                                            : op == Op::bit_or ? "a | b"
                                                               : "a ^ b");
}

template <class T>
void sum(Call& call) {
  compute::reduce(call.begin<T>(), call.end<T>(), call.result<T>(), call.queue);
}

template <class T>
void fold(Call& call) {
  compute::reduce(call.begin<T>(), call.end<T>(), call.result<T>(), combiner<T>(call.problem.op),
                  call.queue);
}

template <class T>
void sum_of_terms(Call& call) {
  compute::transform_reduce(call.begin<T>(), call.end<T>(), call.result<T>(),
                            term<T>(call.problem.op), compute::plus<T>(), call.queue);
}

// Not inner_product(), which adds floats in one work-item to keep their order.
template <class T>
void dot(Call& call) {
  compute::transform_reduce(call.begin<T>(), call.end<T>(), call.at<T>(call.y, 0), call.result<T>(),
                            compute::multiplies<T>(), compute::plus<T>(), call.queue);
}

template <class T>
void position(Call& call) {
  const auto first = call.begin<T>();
  call.index =
      (call.problem.op == Op::argmin ? compute::min_element(first, call.end<T>(), call.queue)
                                     : compute::max_element(first, call.end<T>(), call.queue)) -
      first;
}

template <class T>
void iamax(Call& call) {
  const auto first = compute::make_transform_iterator(call.begin<T>(), term<T>(Op::iamax));
  const auto last = compute::make_transform_iterator(call.end<T>(), term<T>(Op::iamax));
  call.index = compute::max_element(first, last, call.queue) - first + 1;
}

// Sums are done in `Wrapping`: signed overflow is undefined in OpenCL C.
template <class T, class Wrapping = T>
Routine routine_for(Op op) {
  if (op == Op::sum) return sum<Wrapping>;
  if (op == Op::dot) return dot<Wrapping>;
  if (op == Op::sumsq || op == Op::asum) return sum_of_terms<Wrapping>;
  if (op == Op::min || op == Op::max || info(op).family == Family::bitwise) return fold<T>;
  if (op == Op::argmin || op == Op::argmax) return position<T>;
  if constexpr (std::is_floating_point_v<T>) {
    if (op == Op::iamax) return iamax<T>;
  }
  return nullptr;
}

Routine routine_for(const Problem& problem) {
  if (problem.type == Type::i32) return routine_for<std::int32_t, std::uint32_t>(problem.op);
  if (problem.type == Type::u32) return routine_for<std::uint32_t>(problem.op);
  if (problem.type == Type::i64) return routine_for<std::int64_t, std::uint64_t>(problem.op);
  if (problem.type == Type::u64) return routine_for<std::uint64_t>(problem.op);
  if (problem.type == Type::f32) return routine_for<float>(problem.op);
  if (problem.type == Type::f64) return routine_for<double>(problem.op);
  return nullptr;
}

class BoostComputeReducer final : public Adapter {
 public:
  BoostComputeReducer(const Problem& problem, OpenclDevice& device)
      : Adapter(problem), routine_(routine_for(problem)), queue_(device.queue()()) {
    blocks = info(problem.op).family == Family::position;
    notes["scratch"] = kAllocatesScratch;
  }

  // An iterator's index becomes part of the kernel's text, so each copy of the input would be
  // compiled anew unless it had a buffer of its own.
  std::optional<Buffer> own_buffer(Device& device, const ArrayView& array) const override {
    return static_cast<OpenclDevice&>(device).own_buffer(array);
  }

  void poison() const override { index_ = static_cast<std::int64_t>(kPoisonBits); }

  void enqueue(Device& /*device*/, const Operands& operands) const override {
    const auto buffer = [](const ArrayView& view) { return compute::buffer(memory_of(view)); };
    Call call{problem(),          queue_, buffer(operands.out), buffer(operands.x),
              buffer(operands.y), index_};
    try {
      routine_(call);
    } catch (const compute::opencl_error& error) {
      check_opencl(error.error_code(), "Boost.Compute");
    }
  }

  [[nodiscard]] Value answer(const OutputBuffer& output, const Operands& call) const override {
    return blocks ? Value::of(Type::i64, index_) : Adapter::answer(output, call);
  }

 private:
  Routine routine_;
  mutable compute::command_queue queue_;
  mutable std::int64_t index_ = 0;
};

void clear_programs(cl_context context) {
  compute::program_cache::get_global_cache(compute::context(context))->clear();
}

std::optional<Skip> refusal(const Problem& problem, const DeviceInfo& device,
                            const Params& /*params*/) {
  if (routine_for(problem) == nullptr) return not_offered("Boost.Compute", problem);
  if (problem.stride() != 1) return Skip{"Boost.Compute is called on contiguous elements only"};
  return opencl_peer_refusal("Boost.Compute", problem, device, kLargestIndex);
}

Prepared prepare(const Problem& problem, Device& device, const Params& /*params*/) {
  auto& target = dynamic_cast<OpenclDevice&>(device);
  const auto context = target.queue().getInfo<CL_QUEUE_CONTEXT>();
  // The library's cache is made first, so that it is still there when its keeper goes.
  compute::program_cache::get_global_cache(compute::context(context()));
  static CacheKeeper cache(clear_programs);
  cache.use(context);
  return std::make_shared<BoostComputeReducer>(problem, target);
}

}  // namespace

PeerCalls boost_compute_calls() {
  return {fmt::format("{}.{}.{}", BOOST_VERSION / 100000, BOOST_VERSION / 100 % 1000,
                      BOOST_VERSION % 100),
          refusal, prepare};
}

}  // namespace rb
