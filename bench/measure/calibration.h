#pragma once

#include "cases/record.h"
#include "measure/input_buffer.h"

namespace rb {

// Measures the ceiling, on memory far larger than the caches. Overwrites the buffer.
Calibration calibrate(InputBuffer& buffer);

}  // namespace rb
