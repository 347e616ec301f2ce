#pragma once

#include <vector>

#include "core/strategy.h"

namespace rb {

// `cub`, `cub_atomic`, `cub_deterministic` and `cublas`, whether or not they were built in.
std::vector<StrategyPtr> cuda_peers();

}  // namespace rb
