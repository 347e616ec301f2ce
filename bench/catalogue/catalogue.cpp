#include "catalogue/catalogue.h"

#include <algorithm>
#include <utility>

#include "peers/peers.h"
#include "user_code/user_strategy.h"

namespace rb {

Catalogue::Catalogue(KernelFiles kernels)
    : kernels_(std::move(kernels)), strategies_(library_strategies()) {
  for (StrategyPtr& peer : peers()) add(std::move(peer));
  for (const KernelFile& file : kernels_) add(user_strategy(file));
}

std::vector<std::string> Catalogue::names() const {
  std::vector<std::string> names;
  for (const auto& strategy : strategies_) add_once(names, strategy->info().name);
  return names;
}

const KernelFile* Catalogue::file_of(const std::string& name, Backend backend) const {
  const auto found = std::ranges::find_if(
      kernels_, [&](const KernelFile& file) { return file.name == name && file.runs_on(backend); });
  return found == kernels_.end() ? nullptr : &*found;
}

}  // namespace rb
