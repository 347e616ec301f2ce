#include "suite/tuning/presets.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "data/digest.h"
#include "jit/kernel_strategy.h"
#include "suite/devices.h"
#include "suite/version.h"

namespace rb {
namespace {

TuningKey key_of(const Workload& workload, const Case& spec, const DeviceInfo& device) {
  return {std::string(name_of(device.backend)),
          device.name,
          spec.strategy,
          std::string(info(workload.op).name),
          std::string(info(workload.type).name),
          format_count(size_class(workload.n)),
          workload.stride,
          workload.cold ? "cold" : "warm",
          spec.chosen};
}

// All that decides what runs, at the middle of the class. Where the file lies does not.
std::string kernel_text(const Workload& workload, const Case& spec, const DeviceInfo& device,
                        const Catalogue& catalogue) {
  const StrategyPtr strategy = catalogue.find(spec.strategy, device.backend);
  std::string text;
  if (const auto* generic = dynamic_cast<const KernelStrategy*>(strategy.get())) {
    Problem typical = workload.problem();
    typical.n = size_class(typical.n);
    typical.offset = 0;
    const LaunchPlan plan = generic->plan(typical, device, spec.params(), false);
    text = plan.source;
    for (const auto& variable : plan.variables) text += variable.second.text;
  } else if (const KernelFile* file = catalogue.file_of(spec.strategy, device.backend)) {
    text = fmt::format("{}{} {} {}", without_line_markers(file->text), file->entry, file->arguments,
                       file->direct);
  } else {
    text = kBuild.version;  // compiled into this program
  }
  return text;
}

// Whether it was stale.
bool apply(const Tuning& winner, Case& spec, const Workload& workload, const DeviceInfo& device,
           const Catalogue& catalogue) {
  try {
    const Tuning now = identify(workload, spec, winner.params, device, catalogue);
    if (now.driver != winner.driver || now.kernel_digest != winner.kernel_digest) return true;
    Case tuned = spec;
    tuned.preset = winner.params;
    tuned.tuned = true;
    const StrategyPtr strategy = catalogue.find(spec.strategy, device.backend);
    if (!strategy->refusal(workload.problem(), device, tuned.params())) spec = std::move(tuned);
    return false;
  } catch (const UsageError&) {  // a value that the strategy no longer has
    return true;
  } catch (const BuildError&) {
    return true;
  }
}

}  // namespace

std::uint64_t size_class(std::uint64_t n) {
  std::uint64_t middle = 1 << 12;
  while (n >= 4 * middle && middle < 1 << 28) middle *= 16;
  return middle;
}

Tuning identify(const Workload& workload, const Case& spec, const Params& params,
                const DeviceInfo& device, const Catalogue& catalogue) {
  Case tuned = spec;
  tuned.preset = params;
  return {key_of(workload, spec, device), device.driver,
          digest_of(kernel_text(workload, tuned, device, catalogue)), params, workload.n};
}

void apply_tuning(Plan& plan, const TuningFile& file, const std::vector<DeviceInfo>& devices,
                  const Catalogue& catalogue, std::vector<std::string>& warnings) {
  const std::vector<Tuning> winners = file.read(warnings);
  for (Group& group : plan) {
    const DeviceInfo& device = device_by_id(devices, group.workload.device);
    for (Case& spec : group.cases) {
      if (spec.skip) continue;
      const TuningKey key = key_of(group.workload, spec, device);
      bool stale = false;
      for (const Tuning& winner : winners) {
        if (winner.key != key || spec.tuned) continue;
        stale = apply(winner, spec, group.workload, device, catalogue);
      }
      if (!stale) continue;
      const auto warning = fmt::format(
          "the tuning of {} on {} in {} is stale, and is not used: the kernel or the driver has "
          "changed; run `reducebench tune` again",
          spec.strategy, device.id, file.path());
      if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
    }
  }
}

}  // namespace rb
