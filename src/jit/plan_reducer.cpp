#include "jit/plan_reducer.h"

#include <algorithm>
#include <span>
#include <utility>

#include "jit/host_fold.h"

namespace rb {
namespace {

// The order of ARGUMENTS in kernels/lib/reduction.h.
enum Argument : unsigned {
  kX,
  kY,
  kXOffset,
  kYOffset,
  kN,
  kStride,
  kScratch,
  kState,
  kOut,
  kPartials
};

// A buffer may not be empty, and is filled in words.
std::uint64_t buffer_size(std::uint64_t bytes) { return ceil_div(std::max(bytes, 1UL), 8) * 8; }

class PlanReducer final : public Reducer {
 public:
  PlanReducer(const LaunchPlan& plan, const Problem& problem, KernelDevice& device,
              std::vector<Launch> launches)
      : problem_(problem),
        device_(device),
        launches_(std::move(launches)),
        fold_(plan.partials ? host_fold(problem.op, problem.type) : HostFold{}),
        output_bytes_(output_bytes(plan, problem)),
        scratch_(device.allocate(buffer_size(plan.scratch_bytes.value))),
        state_(device.allocate(buffer_size(plan.state_bytes.value))),
        outbox_(device.make_outbox(buffer_size(output_bytes_), !plan.partials)),
        has_scratch_(plan.scratch_bytes.value > 0) {
    params = plan.params;
    notes = plan.notes;
    device.fill(*state_, 0);
    std::uint32_t partials = 0;
    for (const Launch& launch : launches_) {
      Kernel& kernel = *launch.kernel;
      kernel.set(kN, problem.n);
      kernel.set(kStride, problem.stride);
      kernel.set_buffer(kScratch, *scratch_);
      kernel.set_buffer(kState, *state_);
      kernel.set_buffer(kOut, outbox_->buffer());
      kernel.set(kPartials, std::exchange(partials, static_cast<std::uint32_t>(launch.groups)));
    }
  }

  void arm(const Input& /*input*/) override {
    if (has_scratch_) device_.fill(*scratch_, kPoisonWord);
    device_.poison(outbox_->buffer());
  }

  void enqueue(const Input& input) override {
    for (const Launch& launch : launches_) {
      Kernel& kernel = *launch.kernel;
      kernel.set_buffer(kX, *input.buffer);
      kernel.set_buffer(kY, *input.buffer);
      kernel.set(kXOffset, input.x + problem_.offset);
      kernel.set(kYOffset, input.y + problem_.offset);
      kernel.launch(launch.groups, launch.group_size);
    }
  }

  Result result() override {
    const auto output = outbox_->fetch().first(output_bytes_);
    if (fold_.fold == nullptr) return {problem_.result_type(), output};
    fold_.fold(output, answer_);
    return {problem_.result_type(), std::as_bytes(std::span(&answer_, 1))};
  }

 private:
  Problem problem_;
  KernelDevice& device_;
  std::vector<Launch> launches_;
  HostFold fold_;
  std::uint64_t output_bytes_;
  std::unique_ptr<Buffer> scratch_;
  std::unique_ptr<Buffer> state_;
  std::unique_ptr<Outbox> outbox_;
  bool has_scratch_;
  std::uint64_t answer_ = 0;
};

}  // namespace

std::uint64_t output_bytes(const LaunchPlan& plan, const Problem& problem) {
  return plan.partials ? plan.partials->value * host_fold(problem.op, problem.type).partial_bytes
                       : info(problem.result_type()).bytes;
}

std::unique_ptr<Reducer> make_plan_reducer(const LaunchPlan& plan, const Problem& problem,
                                           KernelDevice& device, std::vector<Launch> launches) {
  return std::make_unique<PlanReducer>(plan, problem, device, std::move(launches));
}

}  // namespace rb
