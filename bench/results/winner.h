// Which case to recommend. docs/measuring.md states the rule, and the report follows it too.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "cases/record.h"

namespace rb {

using Records = std::span<const Record>;

struct WinnerRule {
  bool device_clock = false;
  std::optional<int> digits;  // that an answer must have right
};

// Infinite for an answer with no error.
double correct_digits(const Record& record);

// No cold input is read at twice the speed of a kernel that only reads.
bool is_implausible(const Record& record);

// The fastest of those that are accurate enough or, where noise explains the gap, a more accurate
// one. Null if none is.
const Record* best_of(std::vector<const Record*> candidates, const WinnerRule& rule);

// The cases of one device and input, at every size.
struct Series {
  [[nodiscard]] Records records() const { return {sizes.front().begin(), sizes.back().end()}; }
  [[nodiscard]] const Workload& workload() const { return records().front().workload; }
  [[nodiscard]] std::optional<double> seconds(const Record& record) const {
    return record.outcome.seconds_on(rule.device_clock);
  }
  [[nodiscard]] bool has_credible_time(const Record& record) const;
  [[nodiscard]] std::vector<const Record*> candidates(Records size) const;
  // Null where other processes disturbed the timing, or nothing is good enough.
  [[nodiscard]] const Record* winner(Records size) const;
  // An inaccurate library wins nothing, but it is still what a reader would have called.
  [[nodiscard]] const Record* fastest_library(Records size) const;

  std::vector<Records> sizes;
  WinnerRule rule;  // by wall time, if the device has no other
};

// The cases that share a device and an input, size included.
std::vector<Records> groups_of(Records records);
// Those in which every case was skipped are left out.
std::vector<Series> series_of(Records records, const WinnerRule& rule);

bool is_disturbed(Records records);

}  // namespace rb
