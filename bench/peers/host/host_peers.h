#pragma once

#include <vector>

#include "core/strategy.h"

namespace rb {

// std_accumulate, std_reduce and openblas, whether or not their libraries were built in.
std::vector<StrategyPtr> host_peers();

}  // namespace rb
