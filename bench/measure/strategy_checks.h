#pragma once

#include <string>
#include <vector>

#include "cases/check.h"
#include "catalogue/catalogue.h"
#include "measure/input_buffer.h"

namespace rb {

// A user's strategy is told why it is wrong.
CheckOutcome run_strategy_check(const StrategyCheck& check, const Strategy& strategy,
                                InputBuffer& buffer, bool is_users = false);

}  // namespace rb
