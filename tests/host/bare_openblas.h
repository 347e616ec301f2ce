#pragma once

#include "host_input.h"

namespace rb::test {

// OpenBLAS's answer when it is called directly, with nothing of our adapter in between.
Value bare_openblas(const Problem& problem, const HostInput& input);

}  // namespace rb::test
