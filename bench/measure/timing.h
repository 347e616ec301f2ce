#pragma once

#include <functional>
#include <vector>

#include "cases/case.h"
#include "measure/prepared_case.h"

namespace rb {

struct Timed {
  PreparedCase* prepared;
  std::function<Input()> next_input;
  std::function<void(Value)> on_answer;  // may be empty
};

// Runs the cases' repetitions through Google Benchmark, interleaved at random, and fills in
// their outcomes' times. Device time is read in calls of its own, and only with `device_clock`.
void time_interleaved(const std::vector<Timed>& entries, const Settings& settings,
                      bool device_clock);

}  // namespace rb
