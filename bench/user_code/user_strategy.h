#pragma once

#include <array>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>

#include "cases/kernel_file.h"
#include "core/strategy.h"
#include "user_code/arguments.h"
#include "user_code/matrix.h"

namespace rb {

inline constexpr std::array kLaunchParameters = {"GROUP_SIZE", "ITEMS", "GROUPS", kPerOutput};

// What is known of a kernel once it is compiled, and before it has run.
struct KernelFacts {
  Signature signature;
  std::uint64_t local_bytes = 0;  // of the arrays that it declares
  Params launch;                  // unless another is worked out
  std::set<std::string> fixed;    // those of the launch's parameters that it sets, uses or is given
};

// A user's kernel that was written for one operator and type, and runs as it is. It keeps
// what it compiled, and so serves one open device.
class UserStrategy final : public Strategy {
 public:
  UserStrategy(StrategyInfo info, KernelFile file);

  [[nodiscard]] const KernelFile& file() const { return file_; }
  // The file's text, after a definition of each of the `resolved` parameters that it wants.
  [[nodiscard]] std::string source(const Params& resolved) const;

  // Throws BuildError, and UsageError if there is no such entry.
  [[nodiscard]] KernelFacts inspect(Device& device, const Params& params) const;
  // The same text, called in a way that may be mistaken. It shares what this has compiled.
  [[nodiscard]] UserStrategy on_trial(KernelFile file) const;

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
  using Programs = std::map<std::pair<std::string, std::string>, UserProgram>;  // by text and entry

  // Whether the text, the entry or another parameter's value names it.
  [[nodiscard]] bool uses(const std::string& name, const Params& params) const;
  [[nodiscard]] Params resolve(const Problem& problem, const DeviceInfo& device,
                               const Params& params) const;
  [[nodiscard]] std::optional<Skip> form_refusal(const Problem& problem) const;
  [[nodiscard]] const UserProgram& compile(Device& device, const Params& resolved) const;
  // Throws UsageError if the arguments do not match it.
  [[nodiscard]] const UserProgram& matching(const Problem& problem, Device& device,
                                            const Params& resolved) const;

  KernelFile file_;
  std::string code_;
  Arguments arguments_;
  std::shared_ptr<Programs> programs_ = std::make_shared<Programs>();
  bool is_on_trial_ = false;
};

// The strategy of a --kernel, whether for one operator or generic.
StrategyPtr user_strategy(const KernelFile& file);

}  // namespace rb
