#include "catalogue/catalogue.h"

#include <algorithm>
#include <utility>

#include "api/strategies.h"
#include "jit/kernel_strategy.h"
#include "peers/common/peers.h"
#include "user_code/user_strategy.h"

namespace rb {

Catalogue::Catalogue(KernelFiles kernels)
    : kernels_(std::move(kernels)), strategies_(library_strategies()) {
  for (const auto& more : {cuda_peers(), opencl_peers(), host_peers()}) {
    strategies_.insert(strategies_.end(), more.begin(), more.end());
  }
  for (const KernelFile& file : kernels_) add(user_strategy(file));
}

void Catalogue::add(StrategyPtr strategy) { strategies_.push_back(std::move(strategy)); }

std::vector<std::string> Catalogue::names() const {
  std::vector<std::string> names;
  for (const auto& strategy : strategies_) {
    const std::string& name = strategy->info().name;
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

StrategyPtr Catalogue::find(const std::string& name, Backend backend) const {
  return find_strategy(strategies_, name, backend);
}

const KernelFile* Catalogue::file_of(const std::string& name, Backend backend) const {
  const auto found = std::ranges::find_if(
      kernels_, [&](const KernelFile& file) { return file.name == name && file.runs_on(backend); });
  return found == kernels_.end() ? nullptr : &*found;
}

StrategyPtr read_probe(Backend backend) {
  return backend == Backend::host ? host_read_probe()
                                  : kernel_strategy("read_only", "reads the input", {}, "timing");
}

}  // namespace rb
