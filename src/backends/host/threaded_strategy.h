#pragma once

#include "backends/host/kernels.h"
#include "backends/host/threaded_reducer.h"

namespace rb::host {

// A strategy with the parameters THREADS and ISA.
class ThreadedStrategy : public Strategy {
 public:
  ThreadedStrategy(const std::string& name, std::string description, Rules rules = {});

  [[nodiscard]] std::vector<Parameter> parameters(const Problem& problem, const DeviceInfo& device,
                                                  const Params& params) const override;
  [[nodiscard]] std::optional<Skip> refusal(const Problem& problem, const DeviceInfo& device,
                                            const Params& params) const override;
  [[nodiscard]] Prepared prepare(const Problem& problem, Device& device,
                                 const Params& params) const override;

 private:
  // Why this strategy has no method for the problem, if it has none.
  [[nodiscard]] virtual std::optional<Skip> beyond_scope(const Problem& problem) const = 0;
  [[nodiscard]] virtual std::shared_ptr<Reducer> make_reducer(const Problem& problem,
                                                              const Kernels& kernels,
                                                              unsigned threads,
                                                              const Params& params) const = 0;
};

// The scope of `compensated` and `exact`.
std::optional<Skip> unless_real_sum(const Problem& problem);

}  // namespace rb::host
