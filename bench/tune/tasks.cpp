#include "tune/tasks.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <tuple>
#include <utility>

#include "api/tuning.h"
#include "core/names.h"
#include "core/text.h"

namespace rb {
namespace {

using Lists = std::map<std::string, Words>;

// `spec` was scheduled with the first value of each list. One that has no default starts there.
TuningTask task_of(const Workload& workload, Case spec, const Lists& lists,
                   const std::vector<Parameter>& parameters) {
  TuningTask task{workload, std::move(spec), {}};
  for (const Parameter& parameter : parameters) {
    const auto list = lists.find(upper(parameter.name));
    if (list == lists.end() || list->second.size() == 1) continue;
    task.lists[parameter.name] = list->second;
    task.spec.chosen.erase(parameter.name);
    if (parameter.default_value.empty()) task.spec.preset[parameter.name] = list->second.front();
  }
  return task;
}

// Of the groups that would share a winner, the first of those nearest to the middle of their class.
bool stands_for_its_class(const CaseGroup& group, const Schedule& schedule) {
  const auto class_of = [](const Workload& workload) {
    return std::tuple(size_class(workload.n), form_class(workload.problem()),
                      workload.without_geometry());
  };
  const auto remoteness = [](const CaseGroup& one) {
    const std::uint64_t n = one.workload.n;
    return std::tuple(
        std::abs(std::log2(static_cast<double>(n) / static_cast<double>(size_class(n)))), n, &one);
  };
  const auto own_class = class_of(group.workload);
  return std::ranges::none_of(schedule, [&](const CaseGroup& other) {
    return remoteness(other) < remoteness(group) && class_of(other.workload) == own_class;
  });
}

}  // namespace

Search::Space space_of(const TuningTask& task, const DeviceInfo& device,
                       const Catalogue& catalogue) {
  return [&task, &device, strategy = catalogue.find(task.spec.strategy, device.backend)](
             Params point) -> std::optional<std::vector<Parameter>> {
    point = joined(point, task.spec.chosen);
    const Problem problem = task.workload.problem();
    if (strategy->refusal(problem, device, point)) return std::nullopt;
    auto parameters = strategy->parameters(problem, device, point);
    for (Parameter& parameter : parameters) {
      if (task.lists.contains(parameter.name)) parameter.candidates = task.lists.at(parameter.name);
      if (task.spec.chosen.contains(parameter.name)) parameter.candidates.clear();
    }
    return parameters;
  };
}

std::vector<TuningTask> plan_tuning(const Selection& selection,
                                    const std::vector<DeviceInfo>& devices,
                                    const Catalogue& catalogue) {
  Lists lists;
  Selection firsts = selection;
  firsts.params.clear();
  for (const auto& [name, values] : param_lists(selection.params)) {
    lists[upper(name)] = values;
    firsts.params.push_back(name + "=" + values.front());
  }
  const Schedule schedule = make_schedule(firsts, devices, catalogue);
  require_work(schedule);

  std::vector<TuningTask> tasks;
  for (const CaseGroup& group : schedule) {
    if (!stands_for_its_class(group, schedule)) continue;
    const DeviceInfo& device = device_by_id(devices, group.workload.device);
    for (const Case& spec : group.cases) {
      if (spec.skip) continue;
      const auto parameters = catalogue.find(spec.strategy, device.backend)
                                  ->parameters(group.workload.problem(), device, spec.chosen);
      if (!parameters.empty()) tasks.push_back(task_of(group.workload, spec, lists, parameters));
    }
  }
  if (tasks.empty()) throw UsageError("no selected strategy has parameters: try --strategy tuned");
  return tasks;
}

}  // namespace rb
