#pragma once

#include "core/strategy.h"

namespace rb {

// Each is defined only where its library is built in, and fills in the version.
StrategyPtr clblast_peer(StrategyInfo info);
StrategyPtr boost_compute_peer(StrategyInfo info);

}  // namespace rb
