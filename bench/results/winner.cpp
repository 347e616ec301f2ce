#include "results/winner.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "machine/statistics.h"
#include "oracle/definition.h"

namespace rb {
namespace {

constexpr double kDefaultDigits = 3;
constexpr double kPlausibleShare = 2;  // of the ceiling

// A gap of this many standard errors is a tie, within the two bounds.
constexpr double kErrorsInATie = 2.5;
constexpr double kNarrowestTie = 0.02;
constexpr double kWidestTie = 0.25;

// A case's median time, and that median's relative standard error.
struct Time {
  Time(const Record& record, bool device_clock) {
    const Outcome& outcome = record.outcome;
    device_clock = device_clock && outcome.device_seconds;
    seconds = outcome.seconds_on(device_clock).value_or(0);
    std::vector<double> samples;
    for (const Repetition& repetition : outcome.repetitions) {
      if (const auto sample = device_clock ? repetition.device : repetition.wall)
        samples.push_back(*sample);
    }
    const double middle = median(samples).value_or(0);
    if (middle <= 0) return;
    for (double& sample : samples) sample = std::abs(sample - middle);
    constexpr double kErrorPerDeviation = 1.858;  // for normal noise
    error = kErrorPerDeviation * *median(samples) / middle / std::sqrt(samples.size());
  }

  [[nodiscard]] bool ties_with(const Time& faster) const {
    const double gap = kErrorsInATie * std::hypot(error, faster.error);
    return seconds <= faster.seconds * (1 + std::clamp(gap, kNarrowestTie, kWidestTie));
  }

  double seconds;
  double error = 0;
};

// An array grows along its first dimension.
bool is_larger_of_same_kind(Workload next, const Workload& last) {
  if (std::exchange(next.n, last.n) < last.n) return false;
  if (!next.shape.empty() && !last.shape.empty()) next.shape[0] = last.shape[0];
  next.segments.count = last.segments.count;
  next.segments.type = last.segments.type;
  next.segments.left_out = last.segments.left_out;
  return next == last;
}

}  // namespace

double correct_digits(const Record& record) {
  const Outcome& outcome = record.outcome;
  if (outcome.relative_error) return -std::log10(*outcome.relative_error);
  // What is left has no rounding to measure, or missed a true answer of zero.
  const Definition& meaning = definition(record.workload.op);
  const bool rounds = meaning.adds() || meaning.is_statistic();
  return rounds && outcome.value != outcome.expected ? 0 : HUGE_VAL;
}

bool is_implausible(const Record& record) {
  return record.workload.cold && record.outcome.ceiling_fraction > kPlausibleShare;
}

const Record* best_of(std::vector<const Record*> candidates, const WinnerRule& rule) {
  double most = -HUGE_VAL;
  for (const Record* record : candidates) most = std::max(most, correct_digits(*record));
  const double needed = rule.digits ? *rule.digits : std::min(kDefaultDigits, std::floor(most));
  std::erase_if(candidates, [&](const Record* record) { return correct_digits(*record) < needed; });
  if (candidates.empty()) return nullptr;

  const auto time = [&](const Record* record) { return Time(*record, rule.device_clock); };
  const Time fastest = time(
      std::ranges::min(candidates, {}, [&](const Record* record) { return time(record).seconds; }));
  std::erase_if(candidates, [&](const Record* record) { return !time(record).ties_with(fastest); });
  // Another strategy may round as well on this input, but only `exact` does on every one.
  return std::ranges::min(candidates, {}, [&](const Record* record) {
    const Outcome& outcome = record->outcome;
    // Of several outputs, the worst one's error is a matter of luck.
    const double error = record->workload.is_whole() ? std::max(outcome.ulp_error.value_or(0), 0.5)
                                                     : outcome.relative_error.value_or(0);
    return std::tuple(error, record->spec.strategy != "exact", time(record).seconds);
  });
}

bool Series::has_credible_time(const Record& record) const {
  const auto shows_it_wrong = [&](const Record& other) {
    return other.outcome.status == Status::wrong && other.spec.strategy == record.spec.strategy &&
           other.spec.chosen == record.spec.chosen;
  };
  return seconds(record) && !is_implausible(record) &&
         std::ranges::none_of(records(), shows_it_wrong);
}

std::vector<const Record*> Series::candidates(Records size) const {
  std::vector<const Record*> found;
  for (const Record& record : size) {
    if (record.outcome.status == Status::ok && has_credible_time(record)) found.push_back(&record);
  }
  return found;
}

const Record* Series::winner(Records size) const {
  return is_disturbed(size) ? nullptr : best_of(candidates(size), rule);
}

const Record* Series::fastest_library(Records size) const {
  const Record* best = nullptr;
  for (const Record& record : size) {
    if (record.spec.peer && has_credible_time(record) &&
        (best == nullptr || seconds(record) < seconds(*best)))
      best = &record;
  }
  return best;
}

std::vector<Records> groups_of(Records records) {
  std::vector<Records> groups;
  while (!records.empty()) {
    const auto other = std::ranges::find_if(
        records, [&](const Record& record) { return record.workload != records[0].workload; });
    groups.emplace_back(records.begin(), other);
    records = {other, records.end()};
  }
  return groups;
}

std::vector<Series> series_of(Records records, const WinnerRule& rule) {
  std::vector<Series> all;
  for (const Records group : groups_of(records)) {
    if (all.empty() ||
        !is_larger_of_same_kind(group[0].workload, all.back().records().back().workload))
      all.push_back({{}, {false, rule.digits}});
    all.back().sizes.push_back(group);
    for (const Record& record : group) {
      if (record.outcome.device_seconds) all.back().rule = rule;
    }
  }
  std::erase_if(all, [](const Series& series) {
    return std::ranges::all_of(series.records(), [](const Record& record) {
      return record.outcome.status == Status::skipped;
    });
  });
  return all;
}

bool is_disturbed(Records records) {
  return std::ranges::any_of(records,
                             [](const Record& record) { return record.outcome.disturbed; });
}

}  // namespace rb
