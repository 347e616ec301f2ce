#pragma once

#include <string>
#include <vector>

#include "suite/lab/contender.h"
#include "suite/lab/verification.h"

namespace rb {

// Times those of the contenders that passed, on the copies in the arena, beside the read-only
// kernels that they are measured against. Returns warnings about what may have spoilt the timing.
std::vector<std::string> race(Arena& arena, Referee& referee, const Contenders& contenders,
                              bool cold, const Settings& settings, const Calibration& calibration);

}  // namespace rb
