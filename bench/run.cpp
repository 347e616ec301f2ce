#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "commands.h"
#include "console/answers.h"
#include "console/findings.h"
#include "console/output.h"
#include "console/progress.h"
#include "console/timings.h"
#include "core/error.h"
#include "core/text.h"
#include "session.h"
#include "suite/plan/baseline.h"
#include "suite/results/result_file.h"
#include "suite/runner.h"
#include "suite/timing_hazards.h"
#include "suite/tuning/presets.h"

namespace rb {
namespace {

void refuse_other_selection(const Selection& selection) {
  const Selection unset;
  const bool selects =
      std::ranges::any_of(std::array{&selection.strategies, &selection.ops, &selection.types,
                                     &selection.sizes, &selection.generators, &selection.params,
                                     &selection.files, &selection.columns},
                          [](const Words* given) { return !given->empty(); }) ||
      selection.seed != unset.seed || selection.stride != unset.stride ||
      selection.offset != unset.offset || selection.cold != unset.cold;
  if (selects) {
    throw UsageError(
        "--like selects the cases: narrow it with --device or --benchmark_filter only");
  }
}

std::pair<Plan, Settings> plan_run(const Options& options, Session& session) {
  Baseline chosen;
  if (options.like.empty()) {
    chosen.plan = make_plan(options.selection, session.selected, session.catalogue);
    apply_tuning(chosen.plan, TuningFile(options.tuning), session.selected, session.catalogue,
                 session.warnings);
  } else {
    refuse_other_selection(options.selection);
    chosen = read_baseline(options.like, session.selected, session.catalogue);
    apply_filter(chosen.plan, options.selection.filter);
    for (const auto& name : chosen.absent_devices) {
      const auto absence = fmt::format("{} has cases on {}, which is not here", options.like, name);
      if (chosen.plan.empty()) throw UsageError(absence);
      session.warnings.push_back(absence);
    }
  }
  session.inputs.insert(options.selection.files.begin(), options.selection.files.end());
  for (const Group& group : chosen.plan) {
    session.inputs.insert(group.workload.data.files.begin(), group.workload.data.files.end());
  }
  // Judged before the ranks divide it: one that is left with nothing has not been misused.
  if (!options.list_only || chosen.plan.empty()) require_work(chosen.plan);
  std::erase_if(chosen.plan,
                [&](const Group& group) { return !session.owns(group.workload.device); });
  Settings settings = options.settings.over(chosen.settings);
  settings.timed = options.command == "run";
  return {std::move(chosen.plan), settings};
}

bool is_budgeted(const Plan& plan) {
  return std::ranges::any_of(
      plan, [](const Group& group) { return std::ranges::any_of(group.cases, &Case::budgeted); });
}

std::string describe(const Workload& workload) {
  return fmt::format("{} {} {} {} {}", workload.device, info(workload.op).name,
                     info(workload.type).name, workload.data.label(), format_count(workload.n));
}

std::vector<Record> run_plan(const Options& options, Session& session, const Plan& plan,
                             const Settings& settings) {
  ResultDocument document(session.context(settings, is_budgeted(plan)), session.devices,
                          session.catalogue);
  Runner runner(session.worker, settings);
  std::vector<Record> records;

  const auto work = [&](const Session::Checkpoint& checkpoint) {
    Progress progress(plan.size(), settings.timed);
    session.worker.on_tick = [&](int place) { progress.detail(runner.running(place)); };
    for (const Group& group : plan) {
      progress.step(describe(group.workload));
      for (Record& record :
           runner.run(device_by_id(session.devices, group.workload.device), group)) {
        document.add(records.emplace_back(std::move(record)));
      }
      document.calibrations = runner.calibrations();
      document.warnings = session.warnings;
      document.warnings.insert(document.warnings.end(), runner.warnings().begin(),
                               runner.warnings().end());
      checkpoint();
    }
  };
  const auto conclude = [&] {
    session.worker.on_tick = nullptr;
    if (options.json_output) {
      std::fputs(document.text().c_str(), stdout);
    } else {
      settings.timed ? print_timings(records, session.devices, options.device_clock)
                     : print_answers(records);
      print_findings(records);
      const auto is_tuned = [](const Record& one) { return one.spec.tuned; };
      if (options.like.empty() && std::ranges::any_of(records, is_tuned)) {
        print_line("Tuned parameters: " + TuningFile(options.tuning).path());
      }
    }
    for (const auto& warning : runner.warnings()) print_warning(warning);
  };
  const bool has_file = settings.timed || !options.out.empty();
  session.record(has_file ? result_path(options.out, session.rank) : "", document, work, conclude);
  return records;
}

}  // namespace

ExitStatus run_command(const Options& options) {
  Session session(options);
  const auto [plan, settings] = plan_run(options, session);
  if (options.list_only) {
    for (const Group& group : plan) {
      for (const Case& spec : group.cases) print_line(spec.name);
    }
    return kFine;
  }
  session.worker.set_timeout(settings.timeout);
  if (settings.timed) {
    for (auto& hazard : timing_hazards()) session.warnings.push_back(std::move(hazard));
  }

  const std::vector<Record> records = run_plan(options, session, plan, settings);
  const auto is_skipped = [](const Record& one) { return one.outcome.status == Status::skipped; };
  if (!records.empty() && !session.rank && std::ranges::all_of(records, is_skipped)) {
    throw UsageError("nothing could run: " + records.back().outcome.reason);
  }
  return std::ranges::any_of(records, &Record::fails) ? kFoundFault : kFine;
}

}  // namespace rb
