#pragma once

#include "cli/options.h"

namespace rb {

// Works out the flags of each --kernel that the user left out, prints them, and adds them to the
// options. Throws UsageError and Interrupted.
void infer_kernel_flags(Options& options);

}  // namespace rb
