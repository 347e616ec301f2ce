#pragma once

#include <optional>
#include <string>

#include "core/strategy.h"
#include "jit/launch_plan.h"

namespace rb {

// A strategy that is a file of kernels, run on OpenCL and CUDA alike. If it has a second file for
// CPUs, the parameter SHAPE chooses between the two. For several outputs, one of ours takes the
// file of the same name in the form's folder.
class KernelStrategy final : public Strategy {
 public:
  // In a user's file, a --param that it does not declare becomes a macro.
  KernelStrategy(StrategyInfo info, SourceFile file, std::optional<SourceFile> cpu_file = {},
                 bool is_users = false);

  [[nodiscard]] bool is_built_in() const { return !is_users_; }
  [[nodiscard]] SourceFile file(const Problem& problem, const DeviceInfo& device,
                                const Params& params) const;
  [[nodiscard]] LaunchPlan plan(const Problem& problem, const DeviceInfo& device,
                                const Params& params, PlanOptions options = {}) const;

  [[nodiscard]] std::vector<Parameter> parameters(const Problem& problem, const DeviceInfo& device,
                                                  const Params& params) const override;
  [[nodiscard]] std::optional<Skip> refusal(const Problem& problem, const DeviceInfo& device,
                                            const Params& params) const override;
  [[nodiscard]] std::string fingerprint(const Problem& problem, const DeviceInfo& device,
                                        const Params& params) const override;
  [[nodiscard]] Prepared prepare(const Problem& problem, Device& device,
                                 const Params& params) const override;

 private:
  SourceFile file_;
  std::optional<SourceFile> cpu_file_;
  bool is_users_;
};

// Whether there is a second program for aligned input. Columns need one for their wide loads. For a
// whole array it saves a tenth of a microsecond, which shows only on a fast GPU.
inline bool has_aligned_form(const Problem& problem, const DeviceInfo& device) {
  return problem.is_whole() ? device.has("ptx") && problem.stride() == 1
                            : problem.form() == Form::columns;
}

// The strategy in kernels/<folder>/<name>.cl and, if there is one, <name>_cpu.cl.
StrategyPtr kernel_strategy(const std::string& name, std::string description, Rules rules = {},
                            const std::string& folder = "strategies");

}  // namespace rb
