#pragma once

#include <string>
#include <vector>

namespace rb {

// What about this build or this machine, just now, would spoil timings. Takes a moment to look.
std::vector<std::string> timing_hazards();

}  // namespace rb
