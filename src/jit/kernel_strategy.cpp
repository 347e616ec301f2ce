#include "jit/kernel_strategy.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "core/error.h"
#include "core/machine.h"
#include "core/text.h"
#include "jit/plan_reducer.h"

namespace rb {
namespace {

// Partials lie on the device and again on the host, and a CPU's driver takes both from one memory.
void require_room(std::uint64_t bytes, const DeviceInfo& device) {
  constexpr std::uint64_t kTrifle = 16 << 20;
  if (bytes < kTrifle) return;
  if (bytes > device.limits.max_allocation_bytes ||
      bytes * (device.shares_host_memory() ? 2 : 1) > available_memory() / 10 * 8) {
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
    if (fits) return make_plan_reducer(launch_plan, problem, target, std::move(launches));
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
