#pragma once

#include <map>
#include <string>
#include <vector>

#include "select/schedule.h"
#include "tune/search.h"

namespace rb {

// One strategy to tune, on one workload.
struct TuningTask {
  Workload workload;
  Case spec;                           // `chosen` holds the parameters that are fixed
  std::map<std::string, Words> lists;  // values given with --param, in place of the strategy's
};

// A task for each strategy that has a choice to make, at one size from each class.
// Throws UsageError.
std::vector<TuningTask> plan_tuning(const Selection& selection,
                                    const std::vector<DeviceInfo>& devices,
                                    const Catalogue& catalogue);

// The task and the device must outlive it.
Search::Space space_of(const TuningTask& task, const DeviceInfo& device,
                       const Catalogue& catalogue);

}  // namespace rb
