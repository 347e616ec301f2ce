#pragma once

#include "cases/check.h"
#include "measure/input_buffer.h"

namespace rb {

// Whether the device's clock agrees with the wall clock. Both functions overwrite the buffer.
bool has_sound_event_timer(InputBuffer& buffer);

CheckOutcome check_event_timer(InputBuffer& buffer);

}  // namespace rb
