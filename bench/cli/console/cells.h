#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cases/record.h"
#include "cli/console/output.h"

namespace rb {

using Records = std::span<const Record>;

// Splits records wherever two neighbours are not `alike`.
std::vector<Records> runs_of(Records records,
                             const std::function<bool(const Workload&, const Workload&)>& alike);

// The strategy, and the parameters that tell this case from its others.
std::string strategy_label(const Record& record);
// "sum of f32, uniform, stride 2"
std::string input_label(const Workload& workload);

std::string format_ulps(std::optional<double> ulps);
Cell status_cell(const Outcome& outcome);

}  // namespace rb
