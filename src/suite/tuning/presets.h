#pragma once

#include <string>
#include <vector>

#include "suite/plan/planner.h"
#include "suite/tuning/tuning_file.h"

namespace rb {

// Sizes are classed in steps of 16. This is the size at the middle of n's class, 2^12 to 2^28.
std::uint64_t size_class(std::uint64_t n);

// A case's key, driver and kernel digest under `params`, with no times.
Tuning identify(const Workload& workload, const Case& spec, const Params& params,
                const DeviceInfo& device, const Catalogue& catalogue);

// Gives each case its winner from the file, if it has one that is not stale.
void apply_tuning(Plan& plan, const TuningFile& file, const std::vector<DeviceInfo>& devices,
                  const Catalogue& catalogue, std::vector<std::string>& warnings);

}  // namespace rb
