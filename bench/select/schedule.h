#pragma once

#include <vector>

#include "cases/case.h"
#include "catalogue/catalogue.h"
#include "select/pick.h"

namespace rb {

// Every pairing of a device and an input that the selection makes. Input files are opened here, so
// that a fault in one is found before any long work. Throws UsageError.
std::vector<Workload> workloads_of(const Selection& selection,
                                   const std::vector<DeviceInfo>& devices);

// The groups to run: by device, operator, type and data, then by geometry and rising size.
using Schedule = std::vector<CaseGroup>;

// Turns a selection into cases on `devices`. Throws UsageError.
Schedule make_schedule(const Selection& selection, const std::vector<DeviceInfo>& devices,
                       const Catalogue& catalogue);

// One strategy's case. Of `chosen` it keeps the parameters that the strategy has, in any case of
// letters; one that cannot run is marked with the reason.
Case make_case(const Workload& workload, const DeviceInfo& device, const Catalogue& catalogue,
               const std::string& strategy, const Params& chosen);

// Keeps the cases whose names match. Throws UsageError for a bad expression.
void apply_filter(Schedule& schedule, const std::string& filter);

// Throws UsageError, with the reason, if every case is skipped or there is none.
void require_work(const Schedule& schedule);

}  // namespace rb
