#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "commands.h"
#include "console/output.h"
#include "console/progress.h"
#include "core/error.h"
#include "core/text.h"
#include "data/rows.h"
#include "session.h"
#include "suite/results/result_file.h"
#include "suite/stopwatch.h"
#include "suite/version.h"

namespace rb {
namespace {

// One pattern a line. Anything after it, and a line that starts with #, is a comment.
Words read_known_failures(const std::string& path) {
  Words patterns;
  if (path.empty()) return patterns;
  const FilePtr file = File::open(path);
  RowReader lines(*file, kBlanks);
  for (Row line; lines.next(line);) {
    if (line.is_comment) continue;
    const std::string& pattern = patterns.emplace_back(line.cell(0));
    // Such a pattern looks right, and would silently match nothing.
    if (std::ranges::any_of(pattern, [](unsigned char c) { return c < ' ' || c > '~'; })) {
      file->refuse(
          fmt::format("line {} holds a character that no check's name has: retype it", line.line));
    }
  }
  return patterns;
}

std::string reproducing_command(const PlannedCheck& check, const Options& options) {
  std::string command = fmt::format("reducebench check --device {} --only {}", check.device,
                                    shell_quoted(check.name));
  if (const auto* request = std::get_if<StrategyCheckRequest>(&check.request)) {
    command += " --strategy " + shell_quoted(request->check.strategy);
    if (!options.kernels.empty()) {
      command += fmt::format("{} --op {} --type {}", options.kernel_flags.command_line(),
                             info(request->check.op).name, info(request->check.type).name);
    }
    for (const auto& [name, value] : request->check.params) {
      command += " --param " + shell_quoted(fmt::format("{}={}", name, value));
    }
  }
  if (options.checks.races) command += " --races";
  if (options.repeat > 1) command += fmt::format(" --repeat {}", options.repeat);
  return command;
}

CheckRecord run_check(Session& session, const PlannedCheck& check, const Options& options) {
  CheckRecord record{check.name, check.device, {}, reproducing_command(check, options)};
  const Stopwatch stopwatch;
  for (int round = 0; round < options.repeat && record.outcome.status == CheckStatus::passed;
       ++round) {
    const Reply reply = session.worker.ask(check.request);
    const auto* failure = std::get_if<Failure>(&reply);
    if (failure != nullptr && failure->code == "usage") throw UsageError(failure->reason);
    record.outcome = failure != nullptr ? CheckOutcome{CheckStatus::failed, failure->reason}
                                        : std::get<CheckOutcome>(reply);
    if (const auto report =
            session.race_detector ? session.race_detector->take_report() : std::nullopt) {
      session.worker.retire();
      record.outcome = {CheckStatus::failed, *report};
    }
  }
  record.seconds = stopwatch.seconds();
  return record;
}

// All that a driver's makers would ask for.
void print_trouble(const CheckRecord& check, const DeviceInfo& device) {
  const CheckOutcome& outcome = check.outcome;
  print_line("");
  print_line(fmt::format("{} {}", upper(name_of(outcome.status)), check.name),
             outcome.status == CheckStatus::failed ? Style::bad : Style::warning);
  print_wrapped("  what:      ", outcome.reason);
  if (!outcome.expected.empty()) print_line("  expected:  " + outcome.expected);
  if (!outcome.got.empty()) print_line("  got:       " + outcome.got);
  print_line(fmt::format("  device:    {} ({})", device.name, device.vendor));
  print_line("  driver:    " + device.driver);
  print_line(fmt::format("  program:   reducebench {} ({})", kBuild.version, kBuild.commit));
  print_line("  reproduce: " + check.reproduce);
}

void print_summary(const std::vector<CheckRecord>& checks, const DeviceInfo& device) {
  std::map<CheckStatus, int> counts;
  std::map<std::string, int> skips;
  for (const CheckRecord& check : checks) {
    if (check.device != device.id) continue;
    ++counts[check.outcome.status];
    if (check.outcome.status == CheckStatus::skipped) {
      ++skips[check.outcome.reason];
    } else if (check.outcome.status != CheckStatus::passed) {
      print_trouble(check, device);
    }
  }
  if (counts.empty()) return;
  print_heading(fmt::format("{}  {}", device.id, device.name));
  print_line(fmt::format("  {} passed, {} failed, {} known to fail, {} warnings, {} skipped",
                         counts[CheckStatus::passed], counts[CheckStatus::failed],
                         counts[CheckStatus::known_failure], counts[CheckStatus::warning],
                         counts[CheckStatus::skipped]),
             counts[CheckStatus::failed] > 0 ? Style::bad : Style::good);
  for (const auto& [reason, count] : skips)
    print_wrapped(fmt::format("  {} skipped: ", count), reason);
}

}  // namespace

ExitStatus check_command(const Options& options) {
  const Words known_failures = read_known_failures(options.known_failures);
  Session session(options);
  auto planned =
      plan_checks(options.checks, options.selection, session.selected, session.catalogue);
  std::erase_if(planned, [&](const PlannedCheck& check) { return !session.owns(check.device); });
  if (options.list_only) {
    for (const PlannedCheck& check : planned) print_line(check.device + " " + check.name);
    return kFine;
  }

  ResultDocument document(session.context(options.settings.over({}), false), session.devices,
                          session.catalogue);
  std::vector<CheckRecord> checks;
  const auto work = [&](const Session::Checkpoint& checkpoint) {
    Progress progress(planned.size(), false);
    for (const PlannedCheck& check : planned) {
      progress.step(check.device + " " + check.name);
      CheckRecord& record = checks.emplace_back(run_check(session, check, options));
      const auto names_it = [&](const std::string& pattern) {
        return check_matches(pattern, check.name);
      };
      if (record.outcome.status == CheckStatus::failed &&
          std::ranges::any_of(known_failures, names_it)) {
        record.outcome.status = CheckStatus::known_failure;
      }
      document.add(record);
      checkpoint();
    }
  };
  const auto conclude = [&] {
    for (const DeviceInfo& device : session.devices) print_summary(checks, device);
  };
  session.record(options.out.empty() ? "" : result_path(options.out, session.rank), document, work,
                 conclude);
  const auto failed = [](const CheckRecord& one) {
    return one.outcome.status == CheckStatus::failed;
  };
  return std::ranges::any_of(checks, failed) ? kFoundFault : kFine;
}

}  // namespace rb
