#include "suite/lab/lab.h"

#include <fmt/format.h>

#include <deque>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "suite/lab/contender.h"
#include "suite/lab/race.h"
#include "suite/lab/verification.h"

namespace rb {
namespace {

void skip_over_budget(Outcome& outcome, double predicted, double budget) {
  outcome.drop(Status::skipped,
               fmt::format("one call would take longer than the --budget of {} s", budget),
               "budget");
  outcome.predicted_seconds = predicted;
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
    if (contender.can_run()) runnable.push_back(&contender);
  }

  if (!runnable.empty()) {
    verify_patterns(arena_, problem, workload.data.seed, runnable);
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
    report.outcomes[subjects[k].place] = std::move(contender.outcome);
  }
  arena_.heartbeat().announce(Heartbeat::Phase::loading);
  return report;
}

}  // namespace rb
