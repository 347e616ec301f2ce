#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "cli/commands.h"
#include "cli/console/output.h"
#include "cli/console/progress.h"
#include "cli/console/tables.h"
#include "cli/kernel_advice.h"
#include "cli/session.h"
#include "core/machine.h"
#include "core/names.h"
#include "core/text.h"
#include "export/exporter.h"
#include "inputs/atomic_file.h"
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
  if (!selection.segments.empty()) {
    throw UsageError(
        "export writes no program for segments: call the library with Geometry::segments(), as "
        "docs/library.md shows");
  }
  if (selection.ops.empty()) selection.ops = {arrays_in(selection) == 2 ? "dot" : "sum"};
  const bool has_size = !selection.sizes.empty() || !selection.files.empty() ||
                        (!selection.shapes.empty() &&
                         selection.shapes.front().find_first_of("nN") == std::string::npos);
  if (!has_size) selection.sizes = {"2^24"};
  Schedule schedule = make_schedule(selection, session.selected, session.catalogue);
  require_work(schedule);
  for (const CaseGroup& group : schedule) {
    Workload elsewhere = group.workload;
    elsewhere.device = schedule.front().workload.device;
    if (elsewhere == schedule.front().workload) continue;
    throw UsageError(
        "export takes one reduction: give one --op, --type, --size, --shape and --data");
  }
  const Workload& workload = schedule.front().workload;
  if (!workload.can_be_exported()) {
    throw UsageError(
        fmt::format("--shape {}: export needs two or more outputs, each of two or more elements",
                    shape_text(workload.shape)));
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
  KernelAdvisor advisor(session);
  std::vector<Record> records;
  {
    Progress progress(schedule.size(), settings.timed);
    for (const CaseGroup& group : schedule) {
      progress.step(group.workload.device);
      for (Record& record :
           runner.run(device_by_id(session.selected, group.workload.device), group)) {
        advisor.advise(record);
        records.push_back(std::move(record));
      }
    }
  }
  if (is_disturbed(records))
    print_warning("the machine was busy, so the case that is exported may not be the fastest");
  for (const auto& warning : runner.warnings()) print_warning(warning);
  print_inputs(records);
  if (settings.timed) print_timings(series_of(records, options.rule), session.selected);
  return records;
}

// Each device's winner meets the others'. Failing any, an inaccurate case or the only one will do,
// unless the user asked for digits.
const Record* choose(const std::vector<Record>& records, const WinnerRule& rule) {
  std::vector<const Record*> finalists;
  for (const Series& series : series_of(records, rule)) {
    if (const Record* best = best_of(series.candidates(series.sizes.front()), series.rule))
      finalists.push_back(best);
  }
  if (!finalists.empty()) return best_of(finalists, rule);
  for (const Record& record : records) {
    if (record.outcome.stands() && !is_implausible(record)) finalists.push_back(&record);
  }
  return best_of(finalists, rule);
}

std::string why_none(const std::vector<Record>& records, const WinnerRule& rule) {
  if (std::ranges::none_of(records, &Outcome::stands, &Record::outcome))
    return records.front().outcome.reason;
  return rule.digits
             ? fmt::format(
                   "no answer has {} correct digits; lower --digits, or add --strategy exact",
                   *rule.digits)
             : "every speed is too far above the ceiling to be true";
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

  const Record* chosen = choose(records, options.rule);
  const bool fails = std::ranges::any_of(records, &Record::fails);
  if (fails || chosen == nullptr || chosen->outcome.status != Status::ok ||
      !chosen->outcome.caveats.empty())
    print_findings(records);
  if (chosen == nullptr && fails) {
    print_error("nothing was exported, because no case was verified");
    return kFoundFault;
  }
  if (chosen == nullptr)
    throw UsageError("nothing can be exported: " + why_none(records, options.rule));

  const Record& winner = *chosen;
  const DeviceInfo& device = device_by_id(session.selected, winner.workload.device);
  const StrategyInfo& about = session.catalogue.find(winner.spec.strategy, device.backend)->info();
  print_heading(fmt::format("{} on {}{}", strategy_label(winner), device.id,
                            winner.spec.tuned ? ", as tuned" : ""));
  if (about.usage.empty()) {
    const SizeLimit limit = KernelAdvisor(session).verified_sizes(winner, options.settings);
    write_files(export_case(winner, device, session.catalogue, limit), options.out);
  } else {
    const std::string origin = about.peer ? about.library + " " + about.version : "our library";
    print_wrapped("  ", fmt::format("It has no kernel text. From {}, use {}", origin, about.usage));
    if (const Workload& workload = winner.workload; workload.axis && !about.peer) {
      print_line(fmt::format("  .geometry = Geometry::along({{{}}}, {})",
                             fmt::join(workload.shape, ", "), *workload.axis));
    }
    if (winner.workload.ddof != 0) print_line(fmt::format("  .ddof = {}", winner.workload.ddof));
    for (const auto& [name, value] : winner.outcome.params)
      print_line(fmt::format("  {} = {}", name, value));
  }
  return fails ? kFoundFault : kFine;
}

}  // namespace rb
