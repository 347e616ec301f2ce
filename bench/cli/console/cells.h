#pragma once

#include <optional>
#include <string>

#include "cli/console/output.h"
#include "results/winner.h"

namespace rb {

// The strategy, and the parameters that tell this case from its others.
std::string strategy_label(const Record& record);
// "sum of f32, uniform, stride 2"
std::string input_label(const Workload& workload);

std::string format_ulps(std::optional<double> ulps);
// These three are empty where there is nothing to say.
std::string format_time(std::optional<double> seconds);
std::string format_speed(const Record& record, std::optional<double> seconds);  // in GB/s
std::string format_share(const Outcome& outcome);                               // of the ceiling
Cell status_cell(const Outcome& outcome);

}  // namespace rb
