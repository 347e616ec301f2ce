#include "select/schedule.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <regex>
#include <set>

#include "cases/axes.h"
#include "cases/input_layout.h"
#include "core/names.h"
#include "core/text.h"
#include "inputs/generator.h"

namespace rb {
namespace {

std::optional<Skip> why_nothing_runs(const Workload& workload, const DeviceInfo& device) {
  if (!is_defined(workload.op, workload.type)) {
    return Skip{
        fmt::format("{} is not defined on {}", info(workload.op).name, info(workload.type).name)};
  }
  const Problem problem = workload.problem();
  if (workload.data.files.empty()) {
    if (auto reason = why_not_generated(workload.data.generator, problem)) return Skip{*reason};
  }
  if (auto reason = why_no_room(device, InputLayout(problem).total_bytes())) {
    return Skip{*reason, Reason::memory};
  }
  return std::nullopt;
}

// On a whole array, these would leave all of the work to one work-item or one work-group.
bool needs_several_outputs(const std::string& strategy) {
  return strategy == "item_per_output" || strategy == "group_per_output";
}

// Keeps those of `chosen` that the strategy has, and returns those among them that rename the case.
Params adopt_params(Case& spec, const Strategy& strategy, const Problem& problem,
                    const DeviceInfo& device, const Params& chosen) {
  if (chosen.empty()) return {};
  Params renaming;
  for (const Parameter& parameter : strategy.parameters(problem, device, chosen)) {
    const auto given = std::ranges::find_if(
        chosen, [&](const auto& pair) { return upper(pair.first) == upper(parameter.name); });
    if (given == chosen.end()) continue;
    const auto& candidates = parameter.candidates;
    const auto spelling = std::ranges::find_if(
        candidates, [&](const std::string& word) { return lower(word) == lower(given->second); });
    const std::string& value = spelling == candidates.end() ? given->second : *spelling;
    spec.chosen[parameter.name] = value;
    if (value != parameter.default_value) renaming[parameter.name] = value;
  }
  return renaming;
}

void require_params_used(const Schedule& schedule, const Params& chosen,
                         const std::vector<DeviceInfo>& devices, const Catalogue& catalogue) {
  std::set<std::string> unused;
  for (const auto& pair : chosen) unused.insert(upper(pair.first));
  for (const CaseGroup& group : schedule) {
    for (const Case& spec : group.cases) {
      for (const auto& pair : spec.chosen) unused.erase(upper(pair.first));
    }
  }
  if (unused.empty()) return;

  require_work(schedule);
  std::set<std::string> known;
  std::set<std::string> asked;
  for (const CaseGroup& group : schedule) {
    const DeviceInfo& device = device_by_id(devices, group.workload.device);
    for (const Case& spec : group.cases) {
      if (spec.skip || !asked.insert(device.id + spec.strategy).second) continue;
      const auto strategy = catalogue.find(spec.strategy, device.backend);
      for (auto& name : names_in(strategy->parameters(group.workload.problem(), device, {}))) {
        known.insert(std::move(name));
      }
    }
  }
  throw UsageError(fmt::format(
      "no selected strategy has the --param {}: {}", *unused.begin(),
      known.empty() ? "they have none" : fmt::format("choose from {}", fmt::join(known, ", "))));
}

}  // namespace

Case make_case(const Workload& workload, const DeviceInfo& device, const Catalogue& catalogue,
               const std::string& strategy_name, const Params& chosen) {
  Case spec{.strategy = strategy_name};
  spec.peer = std::ranges::any_of(catalogue.strategies(), [&](const StrategyPtr& strategy) {
    return strategy->info().name == strategy_name && strategy->info().peer;
  });
  const StrategyPtr strategy = catalogue.find(strategy_name, device.backend);
  spec.skip =
      strategy ? why_nothing_runs(workload, device)
               : Skip{fmt::format("it does not run on the {} back end", name_of(device.backend))};
  Params renaming;
  if (strategy && is_defined(workload.op, workload.type)) {
    try {
      renaming = adopt_params(spec, *strategy, workload.problem(), device, chosen);
      if (!spec.skip) spec.skip = strategy->refusal(workload.problem(), device, spec.chosen);
    } catch (const BuildError&) {
      // The worker will meet the same fault, and make it this case's error.
      renaming = spec.chosen = chosen;
    }
  }
  spec.name = case_name(workload, strategy_name, renaming);
  return spec;
}

Schedule make_schedule(const Selection& selection, const std::vector<DeviceInfo>& devices,
                       const Catalogue& catalogue) {
  const auto strategies = pick_strategies(selection.strategies, catalogue);
  const Words words = items_of(selection.strategies);
  const auto combinations = param_combinations(selection.params);
  const bool budgeted =
      selection.budget_given || !strategies.named ||
      (selection.sizes.empty() && selection.shapes.empty() && selection.files.empty());
  std::map<std::string, Words> strategies_on;
  for (const DeviceInfo& device : devices) {
    for (const auto& name : strategies.items) {
      const bool is_named = strategies.named && std::ranges::count(words, lower(name)) > 0;
      if (is_named || catalogue.find(name, device.backend))
        strategies_on[device.id].push_back(name);
    }
  }
  // Counted first, since planning a case takes a while.
  const std::vector<Workload> workloads = workloads_of(selection, devices);
  std::size_t pairings = 0;
  for (const Workload& workload : workloads) pairings += strategies_on[workload.device].size();
  require_few_enough(pairings * combinations.size());

  Schedule schedule;
  std::set<std::string> names;
  for (const Workload& workload : workloads) {
    const DeviceInfo& device = device_by_id(devices, workload.device);
    CaseGroup& group = schedule.emplace_back(CaseGroup{workload, {}});
    for (const auto& strategy : strategies_on[device.id]) {
      if (!strategies.named && workload.is_whole() && needs_several_outputs(strategy)) continue;
      for (const Params& chosen : combinations) {
        Case spec = make_case(workload, device, catalogue, strategy, chosen);
        spec.budgeted = budgeted;
        if (names.insert(spec.name).second) group.cases.push_back(std::move(spec));
      }
    }
  }
  require_params_used(schedule, combinations.front(), devices, catalogue);
  apply_filter(schedule, selection.filter);
  return schedule;
}

void apply_filter(Schedule& schedule, const std::string& filter) {
  if (!filter.empty() && filter != "all") {
    const bool negated = filter.starts_with('-');
    try {
      const std::regex pattern(filter.substr(negated ? 1 : 0), std::regex::extended);
      for (CaseGroup& group : schedule) {
        std::erase_if(group.cases, [&](const Case& spec) {
          return std::regex_search(spec.name, pattern) == negated;
        });
      }
    } catch (const std::regex_error& fault) {
      throw UsageError(fmt::format("--benchmark_filter '{}' is not a regular expression: {}",
                                   filter, fault.what()));
    }
  }
  std::erase_if(schedule, [](const CaseGroup& group) { return group.cases.empty(); });
}

void require_work(const Schedule& schedule) {
  const Case* telling = nullptr;
  for (const CaseGroup& group : schedule) {
    for (const Case& spec : group.cases) {
      if (!spec.skip) return;
      // That a strategy belongs to another back end says least.
      if (telling == nullptr || telling->skip->reason.ends_with("back end")) telling = &spec;
    }
  }
  if (telling == nullptr) {
    throw UsageError(
        "no case is selected: widen --benchmark_filter, or pair operators with types that "
        "`reducebench list` gives them");
  }
  throw UsageError(fmt::format("nothing can run: {}: {}", telling->name, telling->skip->reason));
}

}  // namespace rb
