#pragma once

#include "core/strategy.h"

namespace rb {

enum class CubMode { standard, atomic, deterministic };

// Each is defined only where its library is built in, and fills in the version.
StrategyPtr cub_peer(StrategyInfo info, CubMode mode);
StrategyPtr cublas_peer(StrategyInfo info);

}  // namespace rb
