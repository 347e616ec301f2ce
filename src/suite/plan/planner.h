#pragma once

#include <vector>

#include "suite/case.h"
#include "suite/catalogue.h"
#include "suite/plan/selection.h"

namespace rb {

// The groups to run: by device, operator, type and data, then by rising size.
using Plan = std::vector<Group>;

// Turns a selection into cases on `devices`. Throws UsageError.
Plan make_plan(const Selection& selection, const std::vector<DeviceInfo>& devices,
               const Catalogue& catalogue);

// One strategy's case. Of `chosen` it keeps the parameters that the strategy has, in any case of
// letters; one that cannot run is marked with the reason.
Case make_case(const Workload& workload, const DeviceInfo& device, const Catalogue& catalogue,
               const std::string& strategy, const Params& chosen);

// Keeps the cases whose names match. Throws UsageError for a bad expression.
void apply_filter(Plan& plan, const std::string& filter);

// Throws UsageError, with the reason, if every case is skipped or there is none.
void require_work(const Plan& plan);

}  // namespace rb
