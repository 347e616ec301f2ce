#include "suite/lab/lab.h"

#include <fmt/format.h>

#include <deque>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "jit/plain/reducer.h"
#include "suite/lab/contender.h"
#include "suite/lab/race.h"
#include "suite/lab/verification.h"
#include "suite/own/diagnosis.h"
#include "suite/own/screen.h"

namespace rb {
namespace {

void skip_over_budget(Outcome& outcome, double predicted, double budget) {
  outcome.drop(Status::skipped,
               fmt::format("one call would take longer than the --budget of {} s", budget),
               "budget");
  outcome.predicted_seconds = predicted;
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

Lab::Lab(std::unique_ptr<Device> device, Heartbeat& heartbeat)
    : device_(std::move(device)), arena_(*device_, heartbeat) {}

GroupReport Lab::run(const Group& group, const Catalogue& catalogue, const Settings& settings,
                     const Calibration& calibration) {
  const Workload& workload = group.workload;
  const Problem problem = workload.problem();
  const DeviceInfo& device = device_->info();
  GroupReport report{std::vector<Outcome>(group.cases.size()), {}};

  const std::uint64_t span = settings.timed && workload.cold ? cold_span(device) : 0;
  try {
    arena_.reserve(Layout(problem, span).total_bytes());
  } catch (const OutOfMemory& failure) {
    for (Outcome& outcome : report.outcomes)
      outcome.drop(Status::skipped, failure.what(), "memory");
    return report;
  }
  const Sources sources = inputs_.sources_for(workload);

  std::vector<Forecaster::Subject> subjects;
  std::deque<Contender> contenders;
  Contenders runnable;
  Contenders unscreened;
  const auto is_users = [&](const Strategy& strategy) {
    return catalogue.file_of(strategy.info().name, device.backend) != nullptr;
  };
  for (int place = 0; place < std::ssize(group.cases); ++place) {
    const Case& spec = group.cases[place];
    const Forecaster::Subject subject{*catalogue.find(spec.strategy, device.backend), spec.params(),
                                      problem, place};
    const auto excess = spec.budgeted
                            ? forecaster_.excess(subject, settings.budget, sources, arena_)
                            : std::nullopt;
    if (excess) {
      skip_over_budget(report.outcomes[place], *excess, settings.budget);
      continue;
    }
    subjects.push_back(subject);
    Contender& contender =
        contenders.emplace_back(subject.strategy, subject.params, problem, arena_, place);
    if (!contender.can_run()) continue;
    if (is_users(subject.strategy)) {
      screen(arena_, problem, workload.data.seed, contender);
    } else {
      unscreened.push_back(&contender);
    }
    if (contender.outcome.stands()) {
      runnable.push_back(&contender);
    } else {
      Referee(arena_, problem, sources, settings.tolerance).examine(contender);
    }
  }

  if (!runnable.empty()) {
    verify_patterns(arena_, problem, workload.data.seed, unscreened);
    Referee referee(arena_, problem, sources, settings.tolerance);
    for (Contender* contender : runnable) referee.examine(*contender);
    if (settings.timed) {
      arena_.replicate(span);
      report.warnings = race(arena_, referee, runnable, workload.cold, settings, calibration);
    }
  }

  for (std::size_t k = 0; k < subjects.size(); ++k) {
    Contender& contender = contenders[k];
    if (contender.can_run()) {
      forecaster_.remember(subjects[k],
                           contender.outcome.seconds.value_or(contender.last_seconds()));
    }
    Outcome& outcome = report.outcomes[subjects[k].place] = std::move(contender.outcome);
    pass_on_warnings(outcome, report.warnings);
    const bool is_baffling = outcome.reason_code == "pattern" || outcome.repeatable == false;
    if (outcome.status == Status::wrong && is_baffling && is_users(subjects[k].strategy)) {
      outcome.reason +=
          diagnose(subjects[k].strategy, subjects[k].params, problem, arena_, subjects[k].place);
    }
  }
  arena_.heartbeat().announce(Heartbeat::Phase::loading);
  return report;
}

}  // namespace rb
