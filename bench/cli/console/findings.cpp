#include "cli/console/tables.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>

#include "core/text.h"

namespace rb {
namespace {

// One fault usually recurs at every size; it is told once.
void print_faults(Records records, Status status, const char* heading) {
  std::map<std::string, std::vector<const Record*>> by_cause;
  for (const Record& record : records) {
    if (record.outcome.status != status) continue;
    by_cause[fmt::format("{} on {}: {}", strategy_label(record), record.workload.device,
                         input_label(record.workload))]
        .push_back(&record);
  }
  if (!by_cause.empty()) print_heading(heading);
  for (const auto& [subject, faults] : by_cause) {
    const Record& first = *faults.front();
    const std::string more =
        faults.size() > 1 ? fmt::format(" and {} larger", faults.size() - 1) : "";
    print_wrapped("  ", fmt::format("{}, n = {}{}", subject, format_count(first.workload.n), more),
                  status_cell(first.outcome).style);
    print_wrapped("    ", first.outcome.reason);
  }
}

void print_skips(Records records) {
  std::map<std::string, std::set<std::string>> strategies_by_reason;
  for (const Record& record : records) {
    if (record.outcome.status != Status::skipped) continue;
    strategies_by_reason[record.outcome.reason].insert(record.spec.strategy);
  }
  if (!strategies_by_reason.empty()) print_heading("Skipped");
  for (const auto& [reason, strategies] : strategies_by_reason) {
    print_wrapped("  ", fmt::format("{}: {}", fmt::join(strategies, ", "), reason));
  }
}

}  // namespace

void print_findings(Records records) {
  print_skips(records);
  print_faults(records, Status::inaccurate, "Inaccurate");
  print_faults(records, Status::wrong, "Wrong");
  print_faults(records, Status::error, "Errors");

  std::map<Status, int> counts = {{Status::ok, 0}};
  for (const Record& record : records) ++counts[record.outcome.status];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [status, count] : counts)
    parts.push_back(fmt::format("{} {}", count, name_of(status)));
  print_heading(fmt::format("Cases: {}", fmt::join(parts, ", ")));
}

}  // namespace rb
