#pragma once

#include <optional>
#include <string>

#include "cli/console/output.h"
#include "results/winner.h"

namespace rb {

// The strategy, and the parameters that tell this case from its others.
std::string strategy_label(const Record& record);
// "rows of 1024", "3 columns", "axis 1 of 8x9x10", "segments power_law"; empty for a flat array.
std::string geometry_label(const Workload& workload);
// "sum of f32, uniform, stride 2", and then its geometry.
std::string input_label(const Workload& workload);
// A strategy that was never meant for these rows, columns or segments has no row in a table.
bool is_out_of_place(const Record& record);

std::string format_shape(const Shape& shape);  // "2^20x3"
std::string format_ulps(std::optional<double> ulps);
// These four are empty where there is nothing to say.
std::string format_time(std::optional<double> seconds);
std::string format_speed(const Record& record, std::optional<double> seconds);  // in GB/s
std::string format_share(const Outcome& outcome);                               // of the ceiling
std::string format_invariance(const Outcome& outcome);
Cell status_cell(const Outcome& outcome);

}  // namespace rb
