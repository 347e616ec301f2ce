#pragma once

#include <string>

#include "core/strategy.h"
#include "jit/launch_plan.h"

namespace rb {

// A strategy that is one file of kernels, run on OpenCL and CUDA alike.
class KernelStrategy final : public Strategy {
 public:
  KernelStrategy(StrategyInfo info, const SourceFile& file, PlanOptions options = {});

  [[nodiscard]] LaunchPlan plan(const Problem& problem, const DeviceInfo& device,
                                const Params& params, bool line_markers = true) const;

  [[nodiscard]] std::vector<Parameter> parameters(const Problem& problem, const DeviceInfo& device,
                                                  const Params& params) const override;
  [[nodiscard]] std::optional<Skip> refusal(const Problem& problem, const DeviceInfo& device,
                                            const Params& params) const override;
  [[nodiscard]] Prepared prepare(const Problem& problem, Device& device,
                                 const Params& params) const override;

 private:
  std::string file_name_;
  std::string text_;
  PlanOptions options_;
};

// The strategy in kernels/strategies/<name>.cl.
StrategyPtr kernel_strategy(const std::string& name, std::string description, Rules rules = {});

// Reads its input and keeps nothing: the measure of a device's ceiling.
StrategyPtr kernel_read_probe();

}  // namespace rb
