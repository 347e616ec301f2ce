#pragma once

#include "backends/host/partial.h"
#include "core/strategy.h"

namespace rb::host {

// A strategy that reduces shares of the input on several threads, and merges their partials in
// order. It has the parameters THREADS and ISA.
class ThreadedStrategy : public Strategy {
 public:
  // `file` is the one in this folder that a user would start from.
  ThreadedStrategy(std::string name, std::string description, std::string_view file,
                   Rules rules = {});

  [[nodiscard]] std::vector<Parameter> parameters(const Problem& problem, const DeviceInfo& device,
                                                  const Params& params) const override;
  [[nodiscard]] std::optional<Skip> refusal(const Problem& problem, const DeviceInfo& device,
                                            const Params& params) const override;
  [[nodiscard]] Prepared prepare(const Problem& problem, Device& device,
                                 const Params& params) const override;

 private:
  // Enough to hide the cost of starting and merging a partial.
  [[nodiscard]] virtual std::uint64_t least_share_bytes() const { return 128 << 10; }
  // Why this strategy has no partial for the problem, if it has none.
  [[nodiscard]] virtual std::optional<Skip> beyond_scope(const Problem& problem) const = 0;
  [[nodiscard]] virtual PartialPtr make_partial(const Problem& problem, const Kernels& kernels,
                                                const Params& params) const = 0;
};

// The scope of `compensated` and `exact`.
std::optional<Skip> unless_real_sum(const Problem& problem);

StrategyPtr tuned_strategy();
StrategyPtr compensated_strategy();
StrategyPtr exact_strategy();

}  // namespace rb::host
