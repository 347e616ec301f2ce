#pragma once

#include <string>
#include <string_view>

#include "core/strategy.h"

namespace rb {

// Stands for a library that was not found at build time, so that it is still named.
// `how_to_get_it` completes "X was not built in: ...", as in "install libtbb-dev and rebuild".
StrategyPtr missing_peer(StrategyInfo info, std::string how_to_get_it);

// "CLBlast offers no min of i32".
Skip not_offered(std::string_view library, const Problem& problem);

}  // namespace rb
