#pragma once

#include <vector>

#include "cases/record.h"

namespace rb {

// What went wrong in the device's checks, and a closing count.
void print_checks(const std::vector<CheckRecord>& checks, const DeviceInfo& device);

}  // namespace rb
