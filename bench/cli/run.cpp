#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <functional>

#include "cases/axes.h"
#include "cli/commands.h"
#include "cli/console/output.h"
#include "cli/console/progress.h"
#include "cli/console/tables.h"
#include "cli/kernel_advice.h"
#include "cli/session.h"
#include "core/names.h"
#include "core/text.h"
#include "inputs/atomic_file.h"
#include "machine/timing_hazards.h"
#include "results/result_file.h"
#include "select/baseline.h"
#include "tune/tuning_file.h"
#include "worker/runner.h"

namespace rb {
namespace {

void check_saving(const Options& options, const Session& session, const Schedule& schedule) {
  const std::string& path = options.settings.save;
  std::ptrdiff_t cases = 0;
  for (const CaseGroup& group : schedule)
    cases += std::ranges::count_if(group.cases, [](const Case& spec) { return !spec.skip; });
  if (cases > 1) {
    throw UsageError(
        fmt::format("--save writes the outputs of one case, and {} are selected: give one "
                    "--device, --strategy, --op and size",
                    cases));
  }
  session.refuse_if_input("--save", path);
  if (!AtomicFile(path).is_replaceable())
    throw UsageError(fmt::format("--save {}: name a regular file", path));
  const auto resolved = [](const std::string& name) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(name));
  };
  if (!options.out.empty() && resolved(path) == resolved(options.out))
    throw UsageError(fmt::format("--save and --out both name {}: write two files", path));
}

std::pair<Schedule, Settings> schedule_run(const Options& options, Session& session) {
  Baseline chosen;
  if (options.like.empty()) {
    chosen.schedule = make_schedule(options.selection, session.selected, session.catalogue);
    apply_tuning(chosen.schedule, TuningFile(options.tuning), session.selected, session.catalogue,
                 session.warnings);
  } else {
    if (chooses_cases(options.selection)) {
      throw UsageError(
          "--like selects the cases: narrow it with --device or --benchmark_filter only");
    }
    chosen = read_baseline(options.like, session.selected, session.catalogue);
    apply_filter(chosen.schedule, options.selection.filter);
    for (const auto& name : chosen.absent_devices) {
      const auto absence = fmt::format("{} has cases on {}, which is not here", options.like, name);
      if (chosen.schedule.empty()) throw UsageError(absence);
      session.warnings.push_back(absence);
    }
  }
  session.inputs.insert(options.selection.files.begin(), options.selection.files.end());
  for (const CaseGroup& group : chosen.schedule) {
    session.inputs.insert(group.workload.data.files.begin(), group.workload.data.files.end());
    session.inputs.insert(group.workload.segments.file);
  }
  // Judged before the ranks divide it: one that is left with nothing has not been misused.
  if ((!options.list_only && options.caller == nullptr) || chosen.schedule.empty())
    require_work(chosen.schedule);
  if (!options.settings.save.empty()) check_saving(options, session, chosen.schedule);
  std::erase_if(chosen.schedule,
                [&](const CaseGroup& group) { return !session.owns(group.workload.device); });
  Settings settings =
      options.like.empty()
          ? options.settings
          : parse_options(options.arguments, chosen.settings, options.caller)->settings;
  settings.timed = options.command == "run";
  return {std::move(chosen.schedule), settings};
}

bool is_budgeted(const Schedule& schedule) {
  return std::ranges::any_of(schedule, [](const CaseGroup& group) {
    return std::ranges::any_of(group.cases, &Case::budgeted);
  });
}

Words strategies_that_run(const Schedule& schedule) {
  Words names;
  for (const CaseGroup& group : schedule) {
    for (const Case& spec : group.cases) {
      if (!spec.skip) add_once(names, spec.strategy);
    }
  }
  return names;
}

std::string describe(const Workload& workload) {
  const std::string geometry = geometry_label(workload);
  return fmt::format("{} {} {} {} {}{}", workload.device, info(workload.op).name,
                     info(workload.type).name, workload.data.label(), format_count(workload.n),
                     geometry.empty() ? "" : ", " + geometry);
}

// What fits about one screen.
bool is_short(const std::vector<Series>& series, Records records) {
  constexpr std::ptrdiff_t kMostCases = 24;
  return series.size() <= 1 ||
         std::ranges::count_if(records, std::not_fn(is_out_of_place)) <= kMostCases;
}

bool was_saved(const Record& record) { return record.outcome.notes.contains(kSavedNote); }

void print_results(Records records, const Options& options, const Session& session, bool timed) {
  print_inputs(records);
  const auto series = series_of(records, options.rule);
  const bool brief = timed && !options.tables && !is_short(series, records);
  if (!timed) {
    print_answers(records);
  } else {
    (brief ? print_summary : print_timings)(series, session.devices);
  }
  print_findings(records, brief);
  const auto is_tuned = [](const Record& one) { return one.spec.tuned; };
  if (options.like.empty() && std::ranges::any_of(records, is_tuned)) {
    print_line("Tuned parameters: " + TuningFile(options.tuning).path());
  }
  if (std::ranges::any_of(records, was_saved)) print_line("Outputs: " + options.settings.save);
  if (timed) print_recommendations(series, session.devices, session.catalogue);
}

std::vector<Record> run_schedule(const Options& options, Session& session, const Schedule& schedule,
                                 const Settings& settings) {
  ResultDocument document(session.context(settings, is_budgeted(schedule)), session.devices,
                          session.catalogue);
  Runner runner(session.worker, settings);
  KernelAdvisor advisor(session);
  std::vector<Record> records;
  const auto work = [&](const Session::Checkpoint& checkpoint) {
    Progress progress(schedule.size(), settings.timed && options.caller == nullptr);
    session.worker.on_tick = [&](int place) { progress.detail(runner.running(place)); };
    for (const CaseGroup& group : schedule) {
      progress.step(describe(group.workload));
      for (Record& record :
           runner.run(device_by_id(session.devices, group.workload.device), group)) {
        advisor.advise(record);
        document.add(records.emplace_back(std::move(record)));
      }
      document.calibrations = runner.calibrations();
      document.warnings = session.warnings;
      document.warnings.insert(document.warnings.end(), runner.warnings().begin(),
                               runner.warnings().end());
      if (const auto busy = load_warning(records))
        document.warnings.insert(document.warnings.begin(), *busy);
      checkpoint();
    }
  };
  const auto conclude = [&] {
    session.worker.on_tick = nullptr;
    const auto busy = load_warning(records);
    // It goes where the tables do, so that nobody reads them without it.
    if (busy)
      options.json_output ? print_warning(*busy)
                          : print_wrapped("warning: ", *busy, Style::warning);
    for (const auto& warning : runner.warnings()) print_warning(warning);
    if (options.json_output) {
      std::fputs(document.text().c_str(), stdout);
    } else {
      print_results(records, options, session, settings.timed);
    }
  };
  const bool has_file = (settings.timed && options.caller == nullptr) || !options.out.empty();
  session.record(has_file, document, work, conclude);
  if (options.caller != nullptr) options.caller->document = document.text();
  return records;
}

}  // namespace

ExitStatus run_command(const Options& options) {
  Session session(options);
  const auto [schedule, settings] = schedule_run(options, session);
  if (options.list_only) {
    for (const CaseGroup& group : schedule) {
      for (const Case& spec : group.cases) print_line(spec.name);
    }
    return kFine;
  }
  session.prepare_worker_for(strategies_that_run(schedule));
  session.worker.set_timeout(settings.timeout);
  if (settings.timed) {
    for (auto& hazard : timing_hazards()) session.warnings.push_back(std::move(hazard));
  }

  const std::vector<Record> records = run_schedule(options, session, schedule, settings);
  const auto is_skipped = [](const Record& one) { return one.outcome.status == Status::skipped; };
  if (!records.empty() && !session.rank && options.caller == nullptr &&
      std::ranges::all_of(records, is_skipped)) {
    throw UsageError("nothing could run: " + records.back().outcome.reason);
  }
  if (!settings.save.empty() && !records.empty() && std::ranges::none_of(records, was_saved))
    print_warning(settings.save + " was not written, because the case has no verified answer");
  return std::ranges::any_of(records, &Record::fails) ? kFoundFault : kFine;
}

}  // namespace rb
