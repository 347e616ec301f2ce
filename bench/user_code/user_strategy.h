#pragma once

#include <string>

#include "cases/kernel_file.h"
#include "core/strategy.h"
#include "user_code/arguments.h"

namespace rb {

// A user's kernel that was written for one operator and type, and runs as it is. It keeps
// what it compiled, and so serves one open device.
class UserStrategy final : public Strategy {
 public:
  UserStrategy(StrategyInfo info, KernelFile file);

  [[nodiscard]] const KernelFile& file() const { return file_; }
  // The file's text, after a definition of each of the `resolved` parameters that it wants.
  [[nodiscard]] std::string source(const Params& resolved) const;

  [[nodiscard]] std::vector<Parameter> parameters(const Problem& problem, const DeviceInfo& device,
                                                  const Params& params) const override;
  [[nodiscard]] std::optional<Skip> refusal(const Problem& problem, const DeviceInfo& device,
                                            const Params& params) const override;
  [[nodiscard]] std::string fingerprint(const Problem& problem, const DeviceInfo& device,
                                        const Params& params) const override;
  // Throws UsageError if the arguments do not match the kernel.
  [[nodiscard]] Prepared prepare(const Problem& problem, Device& device,
                                 const Params& params) const override;

 private:
  [[nodiscard]] Params resolve(const Problem& problem, const DeviceInfo& device,
                               const Params& params) const;
  [[nodiscard]] std::optional<Skip> form_refusal(const Problem& problem) const;
  [[nodiscard]] const UserProgram& compile(const Problem& problem, Device& device,
                                           const Params& resolved) const;

  KernelFile file_;
  std::string code_;
  Arguments arguments_;
  mutable std::map<std::pair<std::string, std::string>, UserProgram>
      programs_;  // by text and entry
};

// The strategy of a --kernel, whether for one operator or generic.
StrategyPtr user_strategy(const KernelFile& file);

}  // namespace rb
