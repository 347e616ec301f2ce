#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/strategy.h"

namespace rb {

// std_accumulate, std_reduce and openblas, whether or not their libraries were built in.
std::vector<StrategyPtr> host_peers();

// `clblast` and `boost_compute`, whether or not they were built in.
std::vector<StrategyPtr> opencl_peers();

// `cub`, `cub_atomic`, `cub_deterministic` and `cublas`, whether or not they were built in.
std::vector<StrategyPtr> cuda_peers();

// Stands for a library that was not found at build time, so that it is still named.
// `how_to_get_it` completes "X was not built in: ...", as in "install libtbb-dev and rebuild".
StrategyPtr missing_peer(StrategyInfo info, std::string how_to_get_it);

// "CLBlast offers no min of i32".
Skip not_offered(std::string_view library, const Problem& problem);

}  // namespace rb
