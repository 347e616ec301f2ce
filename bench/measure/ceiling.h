#pragma once

#include <string>
#include <vector>

#include "cases/record.h"
#include "measure/input_buffer.h"
#include "measure/prepared_case.h"
#include "measure/verification.h"

namespace rb {

// Measures the ceiling, on memory far larger than the caches. Overwrites the buffer.
Calibration calibrate(InputBuffer& buffer);

// Times those of the cases that passed, on the copies in the buffer, beside the read-only
// kernels that they are measured against. Returns warnings about what may have spoilt the timing.
std::vector<std::string> time_beside_ceiling(InputBuffer& buffer, Verifier& verifier,
                                             const PreparedCases& cases, const Workload& workload,
                                             const Settings& settings,
                                             const Calibration& calibration);

}  // namespace rb
