#pragma once

#include <vector>

#include "cases/record.h"
#include "cli/console/cells.h"

namespace rb {

// For each device and input, every strategy's speed and error, and the winner at each size.
void print_timings(Records records, const std::vector<DeviceInfo>& devices, bool device_clock);

// Each strategy's answer beside the exact one.
void print_answers(Records records);

// The reasons behind every case that is not ok, and a closing count.
void print_findings(Records records);

// What went wrong in the device's checks, and a closing count.
void print_checks(const std::vector<CheckRecord>& checks, const DeviceInfo& device);

}  // namespace rb
