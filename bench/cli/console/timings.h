#pragma once

#include <vector>

#include "cli/console/cells.h"

namespace rb {

// For each device and input, every strategy's speed and error, and the winner at each size.
void print_timings(Records records, const std::vector<DeviceInfo>& devices, bool device_clock);

}  // namespace rb
