#include "tune/tuner.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "machine/stopwatch.h"
#include "worker/runner.h"

namespace rb {
namespace {

struct Effort {
  int repetitions;
  double min_time;
};
constexpr Effort kGlance = {5, 0.003};

constexpr std::size_t kLargestBatch = 16;
constexpr std::size_t kAnchors = 2;
constexpr std::size_t kFinalists = 5;
constexpr double kSearchShare = 0.8;  // of the time; the rest is for the finals
constexpr double kLeastGain = 0.01;
// A candidate that is forecast to take this many times the default's call is not run in full.
constexpr double kSlowness = 4;
constexpr double kLeastBudget = 0.02;

// As many repetitions as `seconds` allow: on a shared CPU, 15 cannot tell 5% from luck.
Effort scrutiny(std::size_t points, double call_seconds, double seconds) {
  constexpr double kMinTime = 0.005;
  constexpr double kOverhead = 3;  // warming up, poisoning and the device's clock
  const double each = kOverhead * static_cast<double>(points) * std::max(kMinTime, call_seconds);
  return {static_cast<int>(std::clamp(seconds / each, 15.0, 151.0)), kMinTime};
}

// The trials of one task.
class Trials {
 public:
  Trials(Worker& worker, const TuningTask& task, const DeviceInfo& device, const Settings& settings,
         bool device_clock)
      : worker_(worker),
        task_(task),
        device_(device),
        settings_(settings),
        device_clock_(device_clock) {}

  std::vector<Record> time_points(const std::vector<Params>& points, Effort effort,
                                  std::optional<double> budget = {}) {
    Settings settings = settings_;
    settings.repetitions = effort.repetitions;
    settings.min_time = effort.min_time;
    settings.batches = false;
    settings.budget = budget.value_or(0);
    CaseGroup group{task_.workload, {}};
    for (const Params& point : points) {
      Case& spec = group.cases.emplace_back(task_.spec);
      spec.preset = point;
      spec.budgeted = budget.has_value();
    }
    Runner runner(worker_, settings);
    runner.skip_calibration(device_.id, device_clock_);
    return runner.run(device_, group);
  }

  [[nodiscard]] std::optional<double> seconds_of(const Record& record) const {
    const Outcome& outcome = record.outcome;
    if (outcome.status != Status::ok) return std::nullopt;
    return device_clock_ && outcome.device_seconds > 0 ? outcome.device_seconds : outcome.seconds;
  }

  void teach(Search& search, const std::vector<Record>& records, TuningResult& result) const {
    std::vector<Search::Reading> readings;
    for (const Record& record : records) {
      readings.push_back({record.spec.preset, seconds_of(record)});
      if (record.fails()) result.faults.push_back(record);
    }
    search.learn(readings);
  }

  // The best of many timings flatters. Only a fresh one decides, and only by a clear margin.
  void confirm(const Params& leader, Effort effort, TuningResult& result) {
    const Params& start = task_.spec.preset;
    const auto finals =
        time_points(leader == start ? std::vector{start} : std::vector{start, leader}, effort);
    result.standard = finals.front();
    const auto standard = seconds_of(finals.front());
    const auto challenger = seconds_of(finals.back());
    const bool overtakes =
        challenger && (!standard || (*challenger < *standard * (1 - kLeastGain) &&
                                     mostly_faster(finals.back(), finals.front())));
    if (!overtakes && !standard) return;
    result.winner = overtakes ? leader : start;
    result.seconds = overtakes ? *challenger : *standard;
    result.default_seconds = standard.value_or(0);
  }

 private:
  // In two of every three pairings of their repetitions.
  [[nodiscard]] bool mostly_faster(const Record& one, const Record& other) const {
    std::size_t wins = 0;
    for (const Repetition& a : one.outcome.repetitions) {
      wins += std::ranges::count_if(other.outcome.repetitions, [&](const Repetition& b) {
        return device_clock_ && a.device && b.device ? a.device < b.device : a.wall < b.wall;
      });
    }
    return 3 * wins >= 2 * one.outcome.repetitions.size() * other.outcome.repetitions.size();
  }

  Worker& worker_;
  const TuningTask& task_;
  const DeviceInfo& device_;
  const Settings& settings_;
  bool device_clock_;
};

}  // namespace

TuningResult Tuner::tune(const TuningTask& task, const DeviceInfo& device, double seconds) {
  const Stopwatch stopwatch;
  Trials trials(worker_, task, device, settings_, device_clock_);
  const Params& start = task.spec.preset;
  TuningResult result{trials.time_points({start}, kGlance).front()};
  result.tried = 1;
  if (!result.standard.outcome.stands()) return result;

  // What won at the size before is a good guess.
  const auto last = last_winners_.find(device.id + task.spec.strategy);
  Search search(space_of(task, device, catalogue_), start,
                last == last_winners_.end() ? std::vector<Params>() : std::vector{last->second});
  if (search.propose(1) != std::vector{start}) return result;
  trials.teach(search, {result.standard}, result);

  const double call_seconds = *result.standard.outcome.seconds;
  const double budget = std::max(kSlowness * call_seconds, kLeastBudget);
  double seconds_each = stopwatch.seconds();
  for (;;) {
    // The cost of a candidate is only a guess, so no batch is given all of the time that is left.
    const double affordable = (kSearchShare * seconds - stopwatch.seconds()) / seconds_each;
    if (affordable < 1) break;
    auto points =
        search.propose(std::min(static_cast<std::size_t>(affordable + 1) / 2, kLargestBatch));
    if (points.empty()) break;
    const std::size_t fresh = points.size();
    for (Params& anchor : search.leaders(kAnchors)) points.push_back(std::move(anchor));
    const Stopwatch batch;
    trials.teach(search, trials.time_points(points, kGlance, budget), result);
    seconds_each = batch.seconds() / static_cast<double>(fresh);
    result.tried += fresh;
    const auto best = search.leaders(1);
    if (on_progress && !best.empty()) on_progress(result.tried, best.front());
  }

  auto finalists = search.leaders(kFinalists);
  if (finalists.empty()) return result;
  Params leader = finalists.front();
  if (finalists.size() > 2 && stopwatch.seconds() < seconds) {
    const auto records = trials.time_points(
        finalists, scrutiny(finalists.size(), call_seconds, (seconds - stopwatch.seconds()) / 2));
    leader = std::ranges::min(records, {}, [&](const Record& record) {
               return trials.seconds_of(record).value_or(HUGE_VAL);
             }).spec.preset;
  }
  trials.confirm(leader, scrutiny(2, call_seconds, seconds - stopwatch.seconds()), result);
  if (result.winner) last_winners_[device.id + task.spec.strategy] = *result.winner;
  return result;
}

}  // namespace rb
