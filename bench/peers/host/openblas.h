#pragma once

#include "core/strategy.h"

namespace rb::host {

StrategyPtr openblas_peer();

}  // namespace rb::host
