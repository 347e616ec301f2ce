#pragma once

#include <string>
#include <vector>

#include "api/strategies.h"
#include "cases/kernel_file.h"
#include "core/strategy.h"
#include "functions/interpreter.h"

namespace rb {

// Every strategy: the library's, the peers and the user's. One name may have several entries, for
// different back ends.
class Catalogue {
 public:
  explicit Catalogue(KernelFiles kernels = {}, const PythonFunctions& functions = {},
                     const Interpreter* interpreter = nullptr);

  void add(StrategyPtr strategy) { strategies_.push_back(std::move(strategy)); }

  [[nodiscard]] const std::vector<StrategyPtr>& strategies() const { return strategies_; }
  [[nodiscard]] std::vector<std::string> names() const;
  // Null if the strategy does not exist on that back end.
  [[nodiscard]] StrategyPtr find(const std::string& name, Backend backend) const {
    return find_strategy(strategies_, name, backend);
  }
  // The same, but a user's function is held to the arrays that it was written for.
  [[nodiscard]] StrategyPtr find(const std::string& name, Backend backend,
                                 const FunctionForm& form) const;
  // The user's file behind a strategy; null for one of ours.
  [[nodiscard]] const KernelFile* file_of(const std::string& name, Backend backend) const;
  // The user's function or the framework behind a strategy; null for any other.
  [[nodiscard]] const PythonFunction* function_of(const std::string& name) const;
  [[nodiscard]] bool is_framework(const std::string& name) const;
  [[nodiscard]] bool is_users_function(const std::string& name) const;
  // Those that bring a strategy into a command, each after a blank. rb.bench's function has none.
  [[nodiscard]] std::string flags_for(const std::string& name, Backend backend) const;

 private:
  KernelFiles kernels_;
  PythonFunctions functions_;
  const Interpreter* interpreter_;
  std::vector<StrategyPtr> strategies_;
};

// The read-only kernel against which a back end's strategies are measured.
const Strategy& read_probe(Backend backend);

}  // namespace rb
