#pragma once

#include <string>
#include <vector>

#include "conformance/device_checks.h"
#include "suite/catalogue.h"
#include "suite/lab/arena.h"

namespace rb {

// One strategy, operator and type, over awkward sizes, offsets, strides and special values.
struct StrategyCheck {
  enum class Effort {
    simulated,  // a few calls, for a race detector to watch
    small,
    large  // also at a size where races show
  };

  std::string strategy;
  Op op = Op::sum;
  Type type = Type::f32;
  Params params;
  Effort effort = Effort::small;

  [[nodiscard]] std::string name() const;  // "strategy/tuned/sum/f32"
};

// A user's strategy is told why it is wrong.
CheckOutcome run_strategy_check(const StrategyCheck& check, const Strategy& strategy, Arena& arena,
                                bool is_users = false);

}  // namespace rb
