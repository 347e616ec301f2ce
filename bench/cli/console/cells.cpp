#include "cli/console/cells.h"

#include <fmt/format.h>

#include <algorithm>

#include "cases/axes.h"
#include "core/text.h"

namespace rb {

std::vector<Records> runs_of(Records records,
                             const std::function<bool(const Workload&, const Workload&)>& alike) {
  std::vector<Records> runs;
  while (!records.empty()) {
    const auto other = std::ranges::find_if(records, [&](const Record& record) {
      return !alike(record.workload, records[0].workload);
    });
    runs.emplace_back(records.begin(), other);
    records = {other, records.end()};
  }
  return runs;
}

std::string strategy_label(const Record& record) {
  const Case& spec = record.spec;
  return spec.chosen.empty() ? spec.strategy : spec.strategy + " " + format_params(spec.chosen);
}

std::string input_label(const Workload& workload) {
  std::string label = fmt::format("{} of {}, {}", info(workload.op).name, info(workload.type).name,
                                  workload.data.label());
  for (const auto& [field, value] : unusual_axes(workload)) {
    label += fmt::format(", {} {}", field, value);
  }
  return label;
}

std::string format_ulps(std::optional<double> ulps) {
  if (!ulps) return "";
  if (*ulps == 0) return "0";
  return *ulps < 9.95  ? fmt::format("{:.1f}", *ulps)
         : *ulps < 1e5 ? fmt::format("{:.0f}", *ulps)
                       : fmt::format("{:.0e}", *ulps);
}

Cell status_cell(const Outcome& outcome) {
  const Style style = outcome.status == Status::ok           ? Style::plain
                      : outcome.status == Status::inaccurate ? Style::warning
                      : outcome.status == Status::skipped    ? Style::faint
                                                             : Style::bad;
  return {std::string(name_of(outcome.status)), style};
}

}  // namespace rb
