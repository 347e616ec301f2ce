#pragma once

#include "core/strategy.h"

namespace rb::host {

StrategyPtr std_accumulate_peer();
StrategyPtr std_reduce_peer();

StrategyPtr openblas_peer();

}  // namespace rb::host
