#pragma once

#include <string>
#include <vector>

#include "select/schedule.h"

namespace rb {

struct Baseline {
  Schedule schedule;
  Settings settings;
  std::vector<std::string> absent_devices;  // by name; their cases are left out
};

// The cases, parameters and settings of an earlier result file, on the same hardware among
// `devices`. Throws UsageError.
Baseline read_baseline(const std::string& path, const std::vector<DeviceInfo>& devices,
                       const Catalogue& catalogue);

}  // namespace rb
