#pragma once

#include "cases/convention.h"
#include "measure/input_buffer.h"

namespace rb {

// Tries the usual ways to call a user's kernel on small patterns, until one gives right answers.
// The heartbeat names each by its place. Overwrites the buffer.
ConventionFound find_convention(const ConventionSearch& search, InputBuffer& buffer);

}  // namespace rb
