#include "api/strategies.h"

#include <algorithm>

#include "backends/host/host.h"
#include "core/made_once.h"
#include "jit/kernel_strategy.h"

namespace rb {

static std::vector<StrategyPtr> every_strategy() {
  std::vector<StrategyPtr> strategies = {
      kernel_strategy("atomic", "one global atomic for each element"),
      kernel_strategy("host_partials", "each work-item writes its term; the host folds them"),
      kernel_strategy("tree", "a tree in local memory; the host folds the partials"),
      kernel_strategy("two_pass", "a second kernel folds the partials"),
      kernel_strategy("single_pass", "the last work-group to finish folds the partials"),
      kernel_strategy("local_atomic",
                      "atomics in local memory, then one global atomic a work-group"),
      kernel_strategy("vectorized", "two_pass with wide loads, and shuffles in place of the tree"),
      kernel_strategy("item_per_output", "a work-item walks along each row, column or segment", {},
                      "strategies/any"),
      kernel_strategy("group_per_output",
                      "a work-group folds each row, column or segment through a tree", {},
                      "strategies/any"),
      kernel_strategy("tuned", "the fastest kernel that we can write for the device"),
      kernel_strategy("compensated", "tuned, with each addition's rounding error carried along"),
      kernel_strategy("exact", "the true result, rounded once: the same bits on every device",
                      {.correctly_rounded = true}),
  };
  std::ranges::copy(host_strategies(), std::back_inserter(strategies));
  return strategies;
}

const std::vector<StrategyPtr>& library_strategies() {
  return made_once([] { return every_strategy(); });
}

StrategyPtr find_strategy(const std::vector<StrategyPtr>& strategies, const std::string& name,
                          Backend backend) {
  const auto found = std::ranges::find_if(strategies, [&](const StrategyPtr& strategy) {
    const StrategyInfo& about = strategy->info();
    return about.name == name && std::ranges::count(about.backends, backend) > 0;
  });
  return found == strategies.end() ? nullptr : *found;
}

}  // namespace rb
