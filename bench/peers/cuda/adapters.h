#pragma once

#include "core/strategy.h"

namespace rb {

enum class CubMode { standard, atomic, deterministic };

// NVIDIA's libraries work in the thread's current context. This makes that the device's from now
// on, and returns its stream.
CUstream_st* enter_context(Device& device);

// Each is defined only where its library is built in, and fills in the version.
StrategyPtr cub_peer(StrategyInfo info, CubMode mode);
StrategyPtr cublas_peer(StrategyInfo info);

}  // namespace rb
