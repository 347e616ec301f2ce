#include "measure/harness.h"

#include <fmt/format.h>

#include <deque>
#include <utility>

#include "core/names.h"
#include "core/text.h"
#include "inputs/write_npy.h"
#include "measure/batch_invariance.h"
#include "measure/ceiling.h"
#include "measure/prepared_case.h"
#include "measure/verification.h"
#include "user_code/user_reducer.h"

namespace rb {
namespace {

// Of --budget, for the trials of one of our strategies or a peer. A user's kernel gets them all.
constexpr double kTrialsShare = 0.1;
// A function may be slow, and so gets those that fit in this time.
constexpr double kFunctionsSeconds = 5;
// After the timing, either gets other patterns for this long, with a winner at this many more
// places.
constexpr double kUsersSecondsAfterwards = 1;
constexpr std::uint64_t kFurtherPlaces = 512;

void skip_over_budget(Outcome& outcome, double predicted, double budget) {
  outcome.drop(Status::skipped,
               fmt::format("one call would take longer than the --budget of {} s", budget),
               Reason::budget);
  outcome.predicted_seconds = predicted;
}

void save_outputs(PreparedCase& prepared, const Workload& workload, const std::string& path) {
  if (!prepared.outcome.stands()) return;
  write_npy(path, prepared.subject.problem.result_type(), workload.output_shape(),
            prepared.outputs());
  prepared.outcome.notes[kSavedNote] = path;
}

// The output of each column of a table takes that column's name.
void name_outputs(Outcome& outcome, const Workload& workload, const Account& account) {
  if (workload.axis != 0 || workload.shape != account.shape || account.names.empty()) return;
  for (ShownOutput& output : outcome.shown_outputs) output.name = account.names.at(output.index);
}

void pass_on_warnings(const Outcome& outcome, std::vector<std::string>& warnings) {
  const auto log = outcome.notes.find(kWarningsNote);
  if (log == outcome.notes.end()) return;
  for (std::string& line : split(log->second, '\n')) {
    if (line.starts_with("warning: ")) {
      warnings.push_back(line.substr(line.find(' ') + 1));
    } else if (line.find(": warning") != std::string::npos) {
      warnings.push_back(std::move(line));
    }
  }
}

}  // namespace

GroupReport Harness::run(const CaseGroup& group, const Catalogue& catalogue,
                         const Settings& settings, const Calibration& calibration) {
  const Workload& workload = group.workload;
  const Problem problem = workload.problem();
  const DeviceInfo& device = buffer_.device().info();
  GroupReport report{std::vector<Outcome>(group.cases.size()), {}};

  const std::uint64_t span = settings.timed && workload.cold ? cold_span(device) : 0;
  try {
    buffer_.reserve(InputLayout(problem, span).total_bytes());
  } catch (const OutOfMemory& failure) {
    for (Outcome& outcome : report.outcomes)
      outcome.drop(Status::skipped, failure.what(), Reason::memory);
    return report;
  }
  const Sources sources = inputs_.sources_for(workload);

  std::vector<StrategyPtr> strategies;
  std::deque<PreparedCase> cases;
  PreparedCases runnable;
  PreparedCases trusted;
  PreparedCases users;
  const auto is_users = [&](const Strategy& strategy) {
    return catalogue.file_of(strategy.info().name, device.backend) != nullptr ||
           catalogue.is_users_function(strategy.info().name);
  };
  for (int place = 0; place < std::ssize(group.cases); ++place) {
    const Case& spec = group.cases[place];
    strategies.push_back(catalogue.find(spec.strategy, device.backend, workload.function_form()));
    const Subject subject{*strategies.back(), spec.params(), problem, place, sources.offsets};
    const auto excess = spec.budgeted
                            ? forecaster_.excess(subject, settings.budget, sources, buffer_)
                            : std::nullopt;
    if (excess) {
      skip_over_budget(report.outcomes[place], *excess, settings.budget);
      continue;
    }
    PreparedCase& prepared = cases.emplace_back(subject, buffer_);
    if (!prepared.can_run()) continue;
    if (is_users(subject.strategy)) {
      verify_user_code(buffer_, workload.data.seed, prepared,
                       {prepared.is_function() ? kFunctionsSeconds : HUGE_VAL});
      users.push_back(&prepared);
    } else {
      trusted.push_back(&prepared);
    }
    if (prepared.outcome.stands()) {
      runnable.push_back(&prepared);
    } else {
      Verifier(buffer_, problem, sources, settings.tolerance).examine(prepared);
    }
  }

  if (!runnable.empty()) {
    const Thoroughness within_budget{settings.budget * kTrialsShare};
    verify_patterns(buffer_, problem, workload.data.seed, trusted, within_budget);
    const auto try_users_further = [&] {
      verify_patterns(buffer_, problem, workload.data.seed + 1, users,
                      {kUsersSecondsAfterwards, ceil_div(problem.length(), kFurtherPlaces)});
    };
    if (!settings.timed) try_users_further();  // so that no wrong answer is saved
    Verifier verifier(buffer_, problem, sources, settings.tolerance);
    verifier.examine(runnable);
    if (!settings.save.empty()) save_outputs(*runnable.front(), workload, settings.save);
    if (settings.timed) {
      buffer_.replicate(span);
      report.warnings =
          time_beside_ceiling(buffer_, verifier, runnable, workload, settings, calibration);
    }
    // Only a pattern can show that a sum has begun to go wrong since it was verified.
    std::erase_if(trusted, [&](const PreparedCase* prepared) {
      return !settings.timed ||
             prepared->outcome.upload_seconds.value_or(0) + prepared->last_seconds() >
                 within_budget.seconds;
    });
    verify_patterns(buffer_, problem, workload.data.seed, trusted, {0});
    if (settings.timed) try_users_further();
    std::erase_if(runnable,
                  [](const PreparedCase* prepared) { return !prepared->outcome.stands(); });
    if (settings.batches) measure_batch_invariance(buffer_, runnable, workload.data.seed);
  }

  for (PreparedCase& prepared : cases) {
    const Subject& subject = prepared.subject;
    if (prepared.can_run()) {
      forecaster_.remember(subject, prepared.outcome.seconds.value_or(prepared.last_seconds()));
    }
    Outcome& outcome = report.outcomes[subject.place] = std::move(prepared.outcome);
    pass_on_warnings(outcome, report.warnings);
    const bool is_baffling = outcome.reason_code == Reason::pattern || outcome.repeatable == false;
    if (outcome.status == Status::wrong && !prepared.is_function() && is_baffling &&
        is_users(subject.strategy)) {
      outcome.reason += diagnose(subject, workload.data.seed, buffer_);
    }
  }
  for (std::size_t file = 0; file < workload.data.files.size(); ++file) {
    const Account& account = inputs_.accounts().at(file);
    for (Outcome& outcome : report.outcomes) {
      outcome.notes[kReadNotes.at(file)] = account.read;
      if (file == 0) name_outputs(outcome, workload, account);
    }
    for (const auto& doubt : account.doubts)
      report.warnings.push_back(fmt::format("{}: {}", workload.data.files[file], doubt));
  }
  buffer_.heartbeat().announce(Heartbeat::Phase::loading);
  return report;
}

}  // namespace rb
