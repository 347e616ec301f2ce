#pragma once

#include "backends/host/isa.h"
#include "backends/host/threaded_reducer.h"

namespace rb::host {

using MakeReducer = std::shared_ptr<Reducer>(const Problem& problem, const Kernels& kernels,
                                             unsigned threads, const Params& params);
MakeReducer tuned_reducer, compensated_reducer, exact_reducer, real_partial_reducer;

enum class Scope { everything, exact_forms, whole_real_sums };

// A strategy with the parameters THREADS and ISA.
class ThreadedStrategy : public Strategy {
 public:
  ThreadedStrategy(const std::string& name, std::string description, MakeReducer* make_reducer,
                   Scope scope = Scope::everything, Rules rules = {});

  [[nodiscard]] std::vector<Parameter> parameters(const Problem& problem, const DeviceInfo& device,
                                                  const Params& params) const override;
  [[nodiscard]] std::optional<Skip> refusal(const Problem& problem, const DeviceInfo& device,
                                            const Params& params) const override;
  [[nodiscard]] Prepared prepare(const Problem& problem, Device& device,
                                 const Params& params) const override;

 private:
  MakeReducer* make_reducer_;
  Scope scope_;
};

}  // namespace rb::host
