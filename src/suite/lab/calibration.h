#pragma once

#include "suite/lab/arena.h"
#include "suite/record.h"

namespace rb {

// Measures the ceiling, on memory far larger than the caches. Overwrites the arena.
Calibration calibrate(Arena& arena);

}  // namespace rb
