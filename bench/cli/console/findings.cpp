#include "cli/console/tables.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>

#include "cases/input_cache.h"
#include "cases/selection.h"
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

void print_caveats(Records records) {
  std::map<std::string, Words> by_kernel;
  for (const Record& record : records) {
    for (const auto& caveat : record.outcome.caveats)
      add_once(by_kernel[strategy_label(record) + " on " + record.workload.device], caveat);
  }
  if (!by_kernel.empty()) print_heading("Caveats");
  for (const auto& [subject, caveats] : by_kernel) {
    print_wrapped("  ", subject, Style::warning);
    for (std::string caveat : caveats) {
      if (const auto at = caveat.find(" reducebench check"); at != std::string::npos)
        caveat.replace(at, 1, "\n  ");
      print_wrapped("    ", caveat);
    }
  }
}

// A strategy counts as invariant on a device only if it was so in every case.
void print_invariance(Records records) {
  std::map<std::string, std::map<std::string, bool>> by_device;
  for (const auto& [workload, spec, outcome] : records) {
    if (!outcome.batch_invariant) continue;
    by_device[workload.device].emplace(spec.strategy, true).first->second &=
        *outcome.batch_invariant;
  }
  if (!by_device.empty())
    print_heading("Batch-invariant: a row has the same bits alone as among others");
  for (const auto& [device, strategies] : by_device) {
    Words parts;
    for (const bool wanted : {true, false}) {
      Words names;
      for (const auto& [name, is_invariant] : strategies) {
        if (is_invariant == wanted) names.push_back(name);
      }
      if (!names.empty())
        parts.push_back(fmt::format("{} for {}", wanted ? "yes" : "no", fmt::join(names, ", ")));
    }
    print_wrapped("  " + device + ": ", fmt::format("{}", fmt::join(parts, "; ")));
  }
}

void print_names(Records records, Status status, const char* lead) {
  Words names;
  for (const Record& record : records) {
    if (record.outcome.status == status && !is_out_of_place(record))
      add_once(names, record.spec.strategy);
  }
  if (!names.empty()) print_wrapped(lead, fmt::format("{}", fmt::join(names, ", ")));
}

}  // namespace

void print_inputs(Records records) {
  Words accounts;
  for (const Record& record : records) {
    for (std::size_t k = 0; k < record.workload.data.files.size(); ++k) {
      const auto account = record.outcome.notes.find(kReadNotes.at(k));
      if (account != record.outcome.notes.end())
        add_once(accounts, record.workload.data.files[k] + ": " + account->second);
    }
    if (const Segments& segments = record.workload.segments; !segments.file.empty())
      add_once(accounts, segments.file + ": " + segments.read);
  }
  for (const auto& account : accounts) print_wrapped("Read ", account);
}

std::optional<std::string> load_warning(Records records) {
  const auto groups = groups_of(records);
  const auto disturbed = std::ranges::count_if(groups, is_disturbed);
  if (disturbed == 0) return std::nullopt;
  double most = 0;
  for (const Record& record : records) most = std::max(most, record.outcome.load.value_or(0));
  return fmt::format(
      "the machine was busy while {} of {} inputs were timed (other processes used up to {:.1f} "
      "cores), so those have no winner: run again when it is quiet",
      disturbed, groups.size(), most);
}

void print_findings(Records records, bool brief) {
  if (!brief) {
    print_skips(records);
    print_faults(records, Status::inaccurate, "Inaccurate");
  }
  print_invariance(records);
  print_caveats(records);
  print_faults(records, Status::wrong, "Wrong");
  print_faults(records, Status::error, "Errors");

  std::map<Status, int> counts = {{Status::ok, 0}};
  for (const Record& record : records) ++counts[record.outcome.status];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [status, count] : counts)
    parts.push_back(fmt::format("{} {}", count, name_of(status)));
  print_heading(
      fmt::format("Cases: {}{}", fmt::join(parts, ", "), brief ? "; --tables shows them all" : ""));
  if (!brief) return;
  print_names(records, Status::inaccurate, "  inaccurate at some sizes: ");
  print_names(records, Status::skipped, "  skipped at some sizes: ");
}

}  // namespace rb
