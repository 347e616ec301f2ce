#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "cli/commands.h"
#include "cli/console/output.h"
#include "cli/console/progress.h"
#include "cli/console/tables.h"
#include "cli/session.h"
#include "core/machine.h"
#include "core/names.h"
#include "core/text.h"
#include "export/exporter.h"
#include "results/atomic_file.h"
#include "tune/tuning_file.h"
#include "worker/interruption.h"
#include "worker/runner.h"

namespace rb {
namespace {

namespace fs = std::filesystem;

Schedule schedule_export(const Options& options, Session& session) {
  Selection selection = options.selection;
  if (selection.common.stride != 1 || selection.common.offset != 0) {
    throw UsageError("an exported program reads whole arrays: leave out --stride and --offset");
  }
  if (selection.ops.empty()) selection.ops = {arrays_in(selection) == 2 ? "dot" : "sum"};
  if (selection.sizes.empty() && selection.files.empty()) selection.sizes = {"2^24"};
  Schedule schedule = make_schedule(selection, session.selected, session.catalogue);
  require_work(schedule);
  for (const CaseGroup& group : schedule) {
    Workload elsewhere = group.workload;
    elsewhere.device = schedule.front().workload.device;
    if (elsewhere == schedule.front().workload) continue;
    throw UsageError("export takes one reduction: give one --op, --type, --size and --data");
  }
  apply_tuning(schedule, TuningFile(options.tuning), session.selected, session.catalogue,
               session.warnings);
  for (CaseGroup& group : schedule) {
    std::erase_if(group.cases, [](const Case& spec) { return spec.skip.has_value(); });
    const DeviceInfo& device = device_by_id(session.selected, group.workload.device);
    for (Case& spec : group.cases)
      suit_to_any_size(spec, group.workload, device, session.catalogue);
  }
  std::erase_if(schedule, [](const CaseGroup& group) { return group.cases.empty(); });
  return schedule;
}

// One case is only verified; several are timed too.
std::vector<Record> run_all(const Schedule& schedule, const Options& options, Session& session) {
  Settings settings = options.settings;
  settings.timed = schedule.size() > 1 || schedule.front().cases.size() > 1;
  Runner runner(session.worker, settings);
  std::vector<Record> records;
  {
    Progress progress(schedule.size(), settings.timed);
    for (const CaseGroup& group : schedule) {
      progress.step(group.workload.device);
      for (Record& record :
           runner.run(device_by_id(session.selected, group.workload.device), group)) {
        records.push_back(std::move(record));
      }
    }
  }
  if (settings.timed) print_timings(records, session.selected, options.device_clock);
  for (const auto& warning : runner.warnings()) print_warning(warning);
  return records;
}

void write_files(const Exported& exported, const fs::path& folder) {
  std::error_code ignored;  // writing says what is wrong
  fs::create_directories(folder, ignored);
  for (const auto& [name, text] : exported.files) {
    const fs::path path = folder / name;
    if (!fs::exists(path, ignored) || read_file(path) == text) continue;
    throw UsageError(fmt::format(
        "{} exists and differs: remove it, or name another folder with --out", path.string()));
  }
  for (const auto& [name, text] : exported.files) {
    AtomicFile(folder / name).replace(text);
    print_line("  wrote " + (folder / name).string());
  }
  const std::string enter =
      folder.empty() ? "" : fmt::format("cd {} && ", shell_quoted(folder.string()));
  print_line("  try:  " + enter + exported.trial);
}

}  // namespace

ExitStatus export_command(const Options& options) {
  Session session(options);
  const Schedule schedule = schedule_export(options, session);
  for (const auto& warning : session.warnings) print_warning(warning);
  defer_interruptions();
  const std::vector<Record> records = run_all(schedule, options, session);

  const Record& winner = *std::ranges::min_element(records, {}, [&](const Record& record) {
    const Outcome& outcome = record.outcome;
    const double wall = outcome.seconds.value_or(0);
    return std::pair(outcome.status,
                     options.device_clock ? outcome.device_seconds.value_or(wall) : wall);
  });
  const bool fails = std::ranges::any_of(records, &Record::fails);
  if (fails || winner.outcome.status != Status::ok) print_findings(records);
  if (!winner.outcome.stands()) {
    if (!fails) throw UsageError("nothing can be exported: " + winner.outcome.reason);
    print_error("nothing was exported, because no case was verified");
    return kFoundFault;
  }

  const DeviceInfo& device = device_by_id(session.selected, winner.workload.device);
  const StrategyInfo& about = session.catalogue.find(winner.spec.strategy, device.backend)->info();
  print_heading(fmt::format("{} on {}{}", strategy_label(winner), device.id,
                            winner.spec.tuned ? ", as tuned" : ""));
  if (about.usage.empty()) {
    write_files(export_case(winner, device, session.catalogue), options.out);
  } else {
    const std::string origin = about.peer ? about.library + " " + about.version : "our library";
    print_wrapped("  ", fmt::format("It has no kernel text. From {}, use {}", origin, about.usage));
    for (const auto& [name, value] : winner.outcome.params)
      print_line(fmt::format("  {} = {}", name, value));
  }
  return fails ? kFoundFault : kFine;
}

}  // namespace rb
