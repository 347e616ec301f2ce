#pragma once

#include <string>
#include <vector>

#include "core/strategy.h"

namespace rb {

// The library's strategies. One name may have several entries, for different back ends.
const std::vector<StrategyPtr>& library_strategies();

// Null if none of them has that name on that back end.
StrategyPtr find_strategy(const std::vector<StrategyPtr>& strategies, const std::string& name,
                          Backend backend);

}  // namespace rb
