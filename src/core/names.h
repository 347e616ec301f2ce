// The public names, as the code behind them spells them.
#pragma once

#include "reducebench/array_view.h"
#include "reducebench/errors.h"
#include "reducebench/geometry.h"
#include "reducebench/types.h"

namespace rb {

using namespace reducebench;

}  // namespace rb
