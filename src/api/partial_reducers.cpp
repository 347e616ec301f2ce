#include "api/partial_reducers.h"

#include <algorithm>

#include "api/request.h"
#include "backends/host/partials.h"
#include "jit/partial_kernel.h"

namespace rb {
namespace {

using ReducerPtr = std::shared_ptr<const Reducer>;

// Runs one reducer and then another. With `piped_bytes`, the first one's outputs, which are that
// many, go through the workspace to be the second one's input.
class InTurn final : public Reducer {
 public:
  InTurn(ReducerPtr first, ReducerPtr second, std::uint64_t piped_bytes = 0)
      : first_(std::move(first)), second_(std::move(second)), piped_bytes_(piped_bytes) {
    params = first_->params;
    state_bytes = std::max(first_->state_bytes, second_->state_bytes);
    const std::uint64_t theirs = std::max(first_->workspace_bytes, second_->workspace_bytes);
    workspace_bytes = ceil_div(theirs, kArrayAlignment) * kArrayAlignment + piped_bytes;
  }

  void enqueue(Device& device, const Operands& call) const override {
    Operands early = call;
    Operands late = call;
    if (piped_bytes_ > 0) {
      late.x = late.y = early.out =
          part_of(call.workspace, workspace_bytes - piped_bytes_, piped_bytes_);
    }
    first_->enqueue(device, early);
    second_->enqueue(device, late);
  }

 private:
  ReducerPtr first_;
  ReducerPtr second_;
  std::uint64_t piped_bytes_;
};

class CheckedFinish final : public Reducer {
 public:
  CheckedFinish(const PartialFormat& format, ReducerPtr kernel)
      : format_(format), kernel_(std::move(kernel)) {
    workspace_bytes = kernel_->workspace_bytes;
  }

  void enqueue(Device& device, const Operands& call) const override {
    std::uint64_t complement = 0;  // of the first refused output's index
    const ArrayView scratch = part_of(call.workspace, 0, sizeof complement);
    device.fill(scratch, {Type::u64, complement});
    kernel_->enqueue(device, call);
    device.read(scratch, &complement);
    if (complement == 0) return;
    std::vector<std::int64_t> total(format_.cells);
    const std::uint64_t bytes = std::span(total).size_bytes();
    device.read(part_of(call.x, ~complement * bytes, bytes), total.data());
    format_.require_total(total.data(), ~complement);
    throw UsageError("the total changed while it was being finished");
  }

 private:
  PartialFormat format_;
  ReducerPtr kernel_;
};

ReducerPtr of_integers(const PartialFormat& format, const Problem& problem, Device& device,
                       const Params& params) {
  const Backend backend = device.info().backend;
  const Reduction plain{problem.op, problem.type};
  const Strategy& tuned = strategy_of(plain, backend);
  ReducerPtr spread = backend == Backend::host
                          ? host::integer_partials(format, problem.outputs())
                          : prepare(partial_kernel("integers", format),
                                    {Op::sum, Type::u64, problem.outputs()}, device, {});
  return std::make_shared<InTurn>(prepare(tuned, problem, device, params), std::move(spread),
                                  problem.output_bytes());
}

// Each sum in the partial takes one run of the kernel of `exact`.
ReducerPtr of_whole_array(const PartialFormat& format, const Problem& problem, Device& device,
                          const Params& params) {
  const auto run = [&](Op op, const char* macros = "") {
    return prepare(partial_kernel("whole", format, macros), {op, problem.type, problem.geometry},
                   device, params);
  };
  const Family family = info(problem.op).family;
  if (family == Family::variance) {
    return std::make_shared<InTurn>(run(Op::sumsq), run(Op::sum, "#define SUMS_ELEMENTS\n"));
  }
  return run(family == Family::norm ? Op::sumsq : family == Family::mean ? Op::sum : problem.op);
}

}  // namespace

ReducerPtr partial_reducer(const Problem& problem, Device& device, const Params& params) {
  const PartialFormat format(problem.op, problem.type);
  if (is_integer(problem.type)) return of_integers(format, problem, device, params);
  if (device.info().backend == Backend::host) {
    return prepare(host::real_partial_strategy(), problem, device, params);
  }
  const bool counts_nan = info(problem.op).skips_nan() && format.count.count > 0;
  if (problem.is_whole() && !counts_nan && !is_complex(problem.type)) {
    return of_whole_array(format, problem, device, params);
  }
  return prepare(partial_kernel("outputs", format), problem, device, params);
}

ReducerPtr finishing_reducer(const PartialFormat& format, const Problem& problem, Device& device) {
  return std::make_shared<CheckedFinish>(
      format, prepare(partial_kernel("finish", format), problem, device, {}));
}

}  // namespace rb
