#include "jit/kernel_reducer.h"

#include <algorithm>
#include <array>
#include <utility>

#include "jit/scalar_operator.h"

namespace rb {
namespace {

constexpr std::uint64_t kMostStagingBytes = 4 << 20;
constexpr std::size_t kUsualArguments = 11;

// An OpenCL kernel gets a whole buffer, and so needs the view's offset beside it.
ArrayView whole_of(ArrayView view) {
  view.bytes += std::exchange(view.offset, 0);
  return view;
}

Value count(std::uint64_t number) { return {Type::u64, number}; }

// Folds, in order, the accumulators that a kernel left for the host. Returns the answer's bits.
template <class Operator>
std::uint64_t fold_on_host(Device& device, const ArrayView& partials, std::span<std::byte> staging,
                           std::uint64_t ddof) {
  typename Operator::Acc total = Operator::identity();
  typename Operator::Acc partial;
  const std::uint64_t step = staging.size() / sizeof partial * sizeof partial;
  for (std::uint64_t at = 0; at < partials.bytes; at += step) {
    const ArrayView piece = part_of(partials, at, std::min(step, partials.bytes - at));
    device.read(piece, staging.data());
    for (std::uint64_t k = 0; k < piece.bytes; k += sizeof partial) {
      std::memcpy(&partial, &staging[k], sizeof partial);
      total = Operator::combine(total, partial);
    }
  }
  return Value::of({}, finished<Operator>(total, ddof)).bits;
}

class KernelReducer final : public Reducer {
 public:
  KernelReducer(const Problem& problem, std::vector<CompiledPlan> forms)
      : problem_(problem), forms_(std::move(forms)) {
    const LaunchPlan& plan = forms_.front().plan;
    params = plan.params;
    notes = plan.notes;
    for (const CompiledPlan& form : forms_) {
      scratch_bytes_ = std::max<std::uint64_t>(scratch_bytes_, form.plan.scratch_bytes.value);
      state_bytes = std::max<std::uint64_t>(state_bytes, form.plan.state_bytes.value);
    }
    if (plan.partials) {
      partial_bytes_ = visit_scalar_operator<std::uint64_t>(
          problem.op, problem.working_type(), [&]<class Operator>(Operator) {
            fold_ = fold_on_host<Operator>;
            return plan.partials->value * sizeof(typename Operator::Acc);
          });
      staging_bytes = std::min(partial_bytes_, kMostStagingBytes);
    }
    workspace_bytes = scratch_bytes_ == 0 ? partial_bytes_ : scratch_start() + scratch_bytes_;
  }

  void enqueue(Device& device, const Operands& call) const override {
    const ArrayView out = fold_ ? part_of(call.workspace, 0, partial_bytes_) : call.out;
    const std::uint64_t element = info(problem_.type).bytes;
    // In the order of ARGUMENTS in kernels/lib/reduction.h.
    std::array<KernelArgument, kUsualArguments + 2 + kMostGiven> arguments = {
        whole_of(call.x),
        whole_of(call.y),
        count(call.x.offset / element + problem_.offset()),
        count(call.y.offset / element + problem_.offset()),
        count(problem_.n()),
        count(problem_.stride()),
        part_of(call.workspace, scratch_start(), scratch_bytes_),
        call.state,
        fold_ ? out : whole_of(out),
        count(fold_ ? 0 : out.offset / info(problem_.result_type()).bytes),
        Value{Type::u32}};
    const auto& [plan, launches] =
        is_aligned(call.x) && is_aligned(call.y) ? forms_.back() : forms_.front();
    std::size_t used = kUsualArguments;
    if (const auto type = problem_.geometry.offsets_type()) {
      arguments.at(used++) = whole_of(call.offsets);
      arguments.at(used++) = count(call.offsets.offset / info(*type).bytes);
    }
    for (const auto& given : plan.given) arguments.at(used++) = count(given.second.value);
    for (const CompiledPass& launch : launches) {
      static_cast<KernelDevice&>(device).launch(*launch.kernel, launch.groups, launch.group_size,
                                                std::span(arguments).first(used));
      arguments[kUsualArguments - 1] = Value{Type::u32, launch.groups};
    }
    if (!fold_) return;
    const Type type = problem_.result_type();
    device.fill(part_of(call.out, 0, info(type).bytes),
                {type, fold_(device, out, call.staging.first(staging_bytes), problem_.ddof)});
  }

 private:
  // The workspace holds the host's partials, if there are any, and then `scratch`.
  [[nodiscard]] std::uint64_t scratch_start() const {
    return ceil_div(partial_bytes_, kArrayAlignment) * kArrayAlignment;
  }

  [[nodiscard]] bool is_aligned(const ArrayView& view) const {
    const std::uint64_t start = view.backend == Backend::opencl
                                    ? view.offset
                                    : reinterpret_cast<std::uintptr_t>(address_of(view));
    return (start + problem_.offset() * info(problem_.type).bytes) % alignment_for(problem_) == 0;
  }

  Problem problem_;
  std::vector<CompiledPlan> forms_;
  std::uint64_t scratch_bytes_ = 0;
  std::uint64_t (*fold_)(Device&, const ArrayView&, std::span<std::byte>, std::uint64_t) = nullptr;
  std::uint64_t partial_bytes_ = 0;
};

}  // namespace

std::shared_ptr<Reducer> make_kernel_reducer(const Problem& problem,
                                             std::vector<CompiledPlan> forms) {
  return std::make_shared<KernelReducer>(problem, std::move(forms));
}

}  // namespace rb
