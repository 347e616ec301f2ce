#pragma once

#include <functional>
#include <string>
#include <vector>

#include "suite/case.h"
#include "suite/lab/contender.h"

namespace rb {

struct Timed {
  Contender* contender;
  std::function<Input()> next_input;
  std::function<void(Value)> on_answer;  // may be empty
};

// Runs the contenders' repetitions through Google Benchmark, interleaved at random, and fills in
// their outcomes' times. Device time is read in calls of its own, and only with `device_clock`.
void time_interleaved(const std::vector<Timed>& entries, const Settings& settings,
                      bool device_clock);

// Google Benchmark's description of this machine, as a JSON document with no benchmarks.
std::string benchmark_context();

}  // namespace rb
