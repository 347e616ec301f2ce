#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.h"
#include "cli/console/output.h"
#include "cli/console/progress.h"
#include "cli/console/tables.h"
#include "cli/kernel_advice.h"
#include "cli/session.h"
#include "core/names.h"
#include "core/text.h"
#include "machine/stopwatch.h"
#include "results/result_file.h"
#include "select/check_schedule.h"

namespace rb {
namespace {

std::string reproducing_command(const ScheduledCheck& check, const Catalogue& catalogue,
                                const Options& options) {
  std::string command = fmt::format("reducebench check --device {} --only {}", check.device,
                                    shell_quoted(check.name));
  if (const auto* request = std::get_if<StrategyCheckRequest>(&check.request)) {
    command += catalogue.flags_for(request->check.strategy, request->device.backend);
    command += request->check.flags() + (options.checks.full ? " --full" : "");
  }
  if (options.checks.races) command += " --races";
  if (options.repeat > 1) command += fmt::format(" --repeat {}", options.repeat);
  return command;
}

CheckRecord run_check(Session& session, const ScheduledCheck& check, const Options& options) {
  const auto* request = std::get_if<StrategyCheckRequest>(&check.request);
  const KernelFile* kernel =
      request == nullptr
          ? nullptr
          : session.catalogue.file_of(request->check.strategy, request->device.backend);
  CheckRecord record{
      check.name, check.device, {}, reproducing_command(check, session.catalogue, options)};
  const Stopwatch stopwatch;
  for (int round = 0; round < options.repeat && record.outcome.status == CheckStatus::passed;
       ++round) {
    const Reply reply = session.worker.ask(check.request);
    const auto* failure = std::get_if<Failure>(&reply);
    if (failure != nullptr && failure->code == Reason::usage) throw UsageError(failure->reason);
    record.outcome = failure != nullptr ? CheckOutcome{CheckStatus::failed, failure->reason}
                                        : std::get<CheckOutcome>(reply);
    if (const auto report =
            session.race_detector ? session.race_detector->take_report() : std::nullopt) {
      session.worker.stop();
      record.outcome = {CheckStatus::failed, *report};
    }
  }
  if (kernel != nullptr && record.outcome.status == CheckStatus::failed) {
    record.outcome.reason += doubt_of_driver(request->device, *kernel, request->check);
  }
  record.seconds = stopwatch.seconds();
  return record;
}

}  // namespace

ExitStatus check_command(const Options& options) {
  const Words known_failures = read_known_failures(options.known_failures);
  Session session(options);
  auto scheduled =
      schedule_checks(options.checks, options.selection, session.selected, session.catalogue);
  std::erase_if(scheduled,
                [&](const ScheduledCheck& check) { return !session.owns(check.device); });
  if (options.list_only) {
    for (const ScheduledCheck& check : scheduled) print_line(check.device + " " + check.name);
    return kFine;
  }

  Words strategies;
  for (const ScheduledCheck& check : scheduled) {
    if (const auto* request = std::get_if<StrategyCheckRequest>(&check.request))
      add_once(strategies, request->check.strategy);
  }
  session.prepare_worker_for(strategies);
  ResultDocument document(session.context(options.settings, false), session.devices,
                          session.catalogue);
  std::vector<CheckRecord> checks;
  const auto work = [&](const Session::Checkpoint& checkpoint) {
    Progress progress(scheduled.size(), false);
    for (const ScheduledCheck& check : scheduled) {
      progress.step(check.device + " " + check.name);
      CheckRecord& record = checks.emplace_back(run_check(session, check, options));
      const auto excuses = [&](const auto& known) { return check_matches(known, check.name); };
      if (record.outcome.status == CheckStatus::failed &&
          std::ranges::any_of(known_failures, excuses)) {
        record.outcome.status = CheckStatus::known_failure;
      }
      document.add(record);
      checkpoint();
    }
  };
  const auto conclude = [&] {
    for (const DeviceInfo& device : session.devices) print_checks(checks, device);
  };
  session.record(!options.out.empty(), document, work, conclude);
  const auto failed = [](const CheckRecord& one) {
    return one.outcome.status == CheckStatus::failed;
  };
  return std::ranges::any_of(checks, failed) ? kFoundFault : kFine;
}

}  // namespace rb
