#pragma once

#include <vector>

#include "cases/case.h"
#include "select/pick.h"

namespace rb {

// Every pairing of a device and an input that the selection makes. Input files are opened here, so
// that a fault in one is found before any long work. Throws UsageError.
std::vector<Workload> workloads_of(const Selection& selection,
                                   const std::vector<DeviceInfo>& devices);

}  // namespace rb
