#include "tune/presets.h"

#include <fmt/format.h>

#include <algorithm>

namespace rb {

TuningSubject tuning_subject(const Workload& workload, const Case& spec, const DeviceInfo& device,
                             const Catalogue& catalogue) {
  return {*catalogue.find(spec.strategy, device.backend), workload.problem(), device, spec.chosen,
          workload.cold};
}

void apply_tuning(Schedule& schedule, const TuningFile& file,
                  const std::vector<DeviceInfo>& devices, const Catalogue& catalogue,
                  std::vector<std::string>& warnings) {
  const std::vector<Tuning> winners = file.read(warnings);
  for (CaseGroup& group : schedule) {
    const DeviceInfo& device = device_by_id(devices, group.workload.device);
    for (Case& spec : group.cases) {
      if (spec.skip) continue;
      const auto [params, stale] =
          tuning_subject(group.workload, spec, device, catalogue).match(winners);
      spec.tuned = params.has_value();
      spec.preset = params.value_or(Params());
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
