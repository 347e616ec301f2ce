#pragma once

#include <vector>

#include "core/strategy.h"

namespace rb {

// `clblast` and `boost_compute`, whether or not they were built in.
std::vector<StrategyPtr> opencl_peers();

}  // namespace rb
