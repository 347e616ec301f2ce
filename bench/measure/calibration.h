#pragma once

#include "measure/input_buffer.h"
#include "cases/record.h"

namespace rb {

// Measures the ceiling, on memory far larger than the caches. Overwrites the buffer.
Calibration calibrate(InputBuffer& buffer);

}  // namespace rb
