#pragma once

#include <string>
#include <vector>

#include "api/strategies.h"
#include "cases/kernel_file.h"
#include "core/strategy.h"

namespace rb {

// Every strategy: the library's, the peers and the user's. One name may have several entries, for
// different back ends.
class Catalogue {
 public:
  explicit Catalogue(KernelFiles kernels = {});

  void add(StrategyPtr strategy) { strategies_.push_back(std::move(strategy)); }

  [[nodiscard]] const std::vector<StrategyPtr>& strategies() const { return strategies_; }
  [[nodiscard]] std::vector<std::string> names() const;
  // Null if the strategy does not exist on that back end.
  [[nodiscard]] StrategyPtr find(const std::string& name, Backend backend) const {
    return find_strategy(strategies_, name, backend);
  }
  // The user's file behind a strategy; null for one of ours.
  [[nodiscard]] const KernelFile* file_of(const std::string& name, Backend backend) const;

 private:
  KernelFiles kernels_;
  std::vector<StrategyPtr> strategies_;
};

// The read-only kernel against which a back end's strategies are measured.
const Strategy& read_probe(Backend backend);

}  // namespace rb
