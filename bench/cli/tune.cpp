#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/commands.h"
#include "cli/console/cells.h"
#include "cli/console/output.h"
#include "cli/console/progress.h"
#include "cli/session.h"
#include "core/names.h"
#include "core/text.h"
#include "machine/stopwatch.h"
#include "tune/tuner.h"
#include "tune/tuning_file.h"
#include "worker/interruption.h"

namespace rb {
namespace {

std::string describe(const Params& params) {
  return params.empty() ? "the default" : format_params(params);
}

std::string describe(const TuningTask& task) {
  return fmt::format("{} on {}: {}, n = {}", task.spec.strategy, task.workload.device,
                     input_label(task.workload), format_count(task.workload.n));
}

void print_space(const TuningTask& task, const DeviceInfo& device, const Catalogue& catalogue) {
  print_line(describe(task), Style::bold);
  const auto parameters = space_of(task, device, catalogue)(task.spec.preset);
  for (const Parameter& parameter : parameters.value_or(std::vector<Parameter>())) {
    if (parameter.candidates.empty()) continue;
    print_wrapped(fmt::format("  {}={} [{}]  ", parameter.name,
                              fmt::join(parameter.candidates, ","), parameter.default_value),
                  parameter.description);
  }
}

void print_result(const TuningTask& task, const TuningResult& result) {
  print_line(describe(task), Style::bold);
  if (!result.winner) {
    const Cell status = status_cell(result.standard.outcome);
    print_line("  no winner; the default is " + status.text, status.style);
    return print_wrapped("    ", result.standard.outcome.reason);
  }
  std::string speed = format_seconds(result.seconds);
  if (result.default_seconds > result.seconds) {
    speed += fmt::format(", {:.2f} times as fast as the default",
                         result.default_seconds / result.seconds);
  }
  print_wrapped("  ",
                fmt::format("{}: {} ({} tried)", describe(*result.winner), speed, result.tried),
                Style::good);
  if (result.faults.empty()) return;
  const Record& first = result.faults.front();
  print_wrapped(
      "  ",
      fmt::format("{} failed, and did not count. The first was {}: {}", result.faults.size(),
                  describe(first.spec.preset), first.outcome.reason),
      Style::warning);
}

}  // namespace

ExitStatus tune_command(const Options& options) {
  const Stopwatch stopwatch;
  const TuningFile file(options.tuning);
  if (!options.list_only) file.require_writable();
  Session session(options);
  for (const auto& warning : session.warnings) print_warning(warning);
  auto tasks = plan_tuning(options.selection, session.selected, session.catalogue);
  std::erase_if(tasks, [&](const TuningTask& task) { return !session.owns(task.workload.device); });
  if (options.list_only) {
    for (const TuningTask& task : tasks) {
      print_space(task, device_by_id(session.devices, task.workload.device), session.catalogue);
    }
    return kFine;
  }

  defer_interruptions();
  Tuner tuner(session.worker, session.catalogue, options.settings, options.rule.device_clock);
  std::vector<Record> failures;
  std::size_t done = 0;
  std::size_t kept = 0;
  Progress progress(tasks.size(), true);
  for (const TuningTask& task : tasks) {
    const double left = options.tuning_seconds - stopwatch.seconds();
    if (left <= 0 && done > 0) break;
    progress.step(describe(task));
    tuner.on_progress = [&](std::size_t tried, const Params& leader) {
      progress.detail(fmt::format("{} tried; ahead: {}", tried, describe(leader)));
    };
    const DeviceInfo& device = device_by_id(session.devices, task.workload.device);
    const TuningResult result =
        tuner.tune(task, device, left / static_cast<double>(tasks.size() - done++));
    progress.clear();
    print_result(task, result);
    if (!result.winner) {
      failures.push_back(result.standard);
      continue;
    }
    Tuning tuning = tuning_subject(task.workload, task.spec, device, session.catalogue)
                        .identify(*result.winner);
    tuning.seconds = result.seconds;
    tuning.default_seconds = result.default_seconds;
    std::vector<std::string> warnings;
    file.add(tuning, warnings);
    for (const auto& warning : warnings) print_warning(warning);
    ++kept;
  }

  if (done < tasks.size()) {
    print_warning(
        fmt::format("the time ran out with {} of {} left to tune: give more --time, or select less",
                    tasks.size() - done, tasks.size()));
  }
  if (kept > 0 && !file.is_none()) print_line("Winners: " + file.path());
  if (std::ranges::any_of(failures, &Record::fails)) return kFoundFault;
  if (kept == 0 && !failures.empty())
    throw UsageError("nothing could be tuned: " + failures.back().outcome.reason);
  return kFine;
}

}  // namespace rb
