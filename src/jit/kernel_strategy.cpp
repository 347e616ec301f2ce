#include "jit/kernel_strategy.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "core/error.h"
#include "core/machine.h"
#include "core/text.h"
#include "jit/host_fold.h"
#include "jit/kernel_device.h"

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

struct Launch {
  std::unique_ptr<Kernel> kernel;
  std::uint64_t groups;
  std::uint64_t group_size;
};

// A buffer may not be empty, and is filled in words.
std::uint64_t buffer_size(std::uint64_t bytes) { return ceil_div(std::max(bytes, 1UL), 8) * 8; }

std::uint64_t output_bytes(const LaunchPlan& plan, const Problem& problem) {
  return plan.partials ? plan.partials->value * host_fold(problem.op, problem.type).partial_bytes
                       : info(problem.result_type()).bytes;
}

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

// Partials lie on the device and again on the host, and a CPU's driver takes both from one memory.
void require_room(std::uint64_t bytes, const DeviceInfo& device) {
  constexpr std::uint64_t kTrifle = 16 << 20;
  if (bytes < kTrifle) return;
  if (bytes > device.limits.max_allocation_bytes ||
      bytes * (device.is_cpu() ? 2 : 1) > available_memory() / 10 * 8) {
    throw OutOfMemory(fmt::format("its {} of partial results do not fit", format_bytes(bytes)));
  }
}

StrategyInfo on_kernel_devices(std::string name, std::string description, Rules rules) {
  return {std::move(name), std::move(description), {Backend::opencl, Backend::cuda}, rules};
}

}  // namespace

KernelStrategy::KernelStrategy(StrategyInfo info, const SourceFile& file, PlanOptions options)
    : Strategy(std::move(info)), file_name_(file.name), text_(file.text), options_(options) {}

LaunchPlan KernelStrategy::plan(const Problem& problem, const DeviceInfo& device,
                                const Params& params, bool line_markers) const {
  return plan_launch({file_name_, text_}, problem, device, params,
                     {line_markers, options_.define_other_params});
}

std::vector<Parameter> KernelStrategy::parameters(const Problem& problem, const DeviceInfo& device,
                                                  const Params& params) const {
  return plan(problem, device, params).parameters;
}

std::optional<Skip> KernelStrategy::refusal(const Problem& problem, const DeviceInfo& device,
                                            const Params& params) const {
  if (auto reason = plan(problem, device, params).refusal) return Skip{std::move(*reason)};
  return std::nullopt;
}

Prepared KernelStrategy::prepare(const Problem& problem, Device& device,
                                 const Params& params) const {
  auto& target = dynamic_cast<KernelDevice&>(device);
  // A kernel's own group limit is known only once it is compiled. Plan again within it: a default
  // group size then shrinks, and a chosen one is refused.
  for (DeviceInfo within = device.info();;) {
    const LaunchPlan launch_plan = plan(problem, within, params);
    if (launch_plan.refusal) return Skip{*launch_plan.refusal};
    require_room(output_bytes(launch_plan, problem), within);

    Program& program = target.compile(launch_plan.source);
    std::vector<Launch> launches;
    bool fits = true;
    for (const Pass& pass : launch_plan.passes) {
      if (pass.groups.value == 0) continue;
      auto kernel = program.kernel(pass.kernel);
      if (kernel->local_bytes() > within.limits.local_memory_bytes) {
        return Skip{"it needs more local memory than the device has"};
      }
      if (pass.group_size.value > kernel->max_group_size()) {
        within.limits.max_group_size = std::bit_floor(kernel->max_group_size());
        fits = false;
      }
      launches.push_back({std::move(kernel), pass.groups.value, pass.group_size.value});
    }
    if (fits)
      return std::make_unique<PlanReducer>(launch_plan, problem, target, std::move(launches));
  }
}

StrategyPtr kernel_strategy(const std::string& name, std::string description, Rules rules) {
  return std::make_shared<KernelStrategy>(on_kernel_devices(name, std::move(description), rules),
                                          embedded_file("strategies/" + name + ".cl"));
}

StrategyPtr kernel_read_probe() {
  return std::make_shared<KernelStrategy>(on_kernel_devices("read_only", "reads the input", {}),
                                          embedded_file("lib/read_only.cl"));
}

}  // namespace rb
