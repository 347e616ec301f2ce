#pragma once

#include <string>
#include <vector>

#include "select/schedule.h"
#include "tune/tuning_file.h"

namespace rb {

TuningSubject tuning_subject(const Workload& workload, const Case& spec, const DeviceInfo& device,
                             const Catalogue& catalogue);

// Gives each case its winner from the file, if it has one that is not stale.
void apply_tuning(Schedule& schedule, const TuningFile& file,
                  const std::vector<DeviceInfo>& devices, const Catalogue& catalogue,
                  std::vector<std::string>& warnings);

}  // namespace rb
