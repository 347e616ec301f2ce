#pragma once

#include "conformance/device_checks.h"
#include "suite/lab/arena.h"

namespace rb {

// Whether the device's clock agrees with the wall clock. Both functions overwrite the arena.
bool has_sound_event_timer(Arena& arena);

inline constexpr const char* kEventTimerCheck = "event_timer";
CheckOutcome check_event_timer(Arena& arena);

}  // namespace rb
