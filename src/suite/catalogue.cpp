#include "suite/catalogue.h"

#include <algorithm>
#include <utility>

#include "backends/host/host.h"
#include "jit/kernel_strategy.h"
#include "jit/plain/strategy.h"
#include "peers/cuda/cuda_peers.h"
#include "peers/host/host_peers.h"
#include "peers/opencl/opencl_peers.h"

namespace rb {

Catalogue::Catalogue(KernelFiles kernels)
    : kernels_(std::move(kernels)),
      strategies_{
          kernel_strategy("atomic", "one global atomic for each element"),
          kernel_strategy("host_partials", "each item writes its term; the host folds them"),
          kernel_strategy("tree", "a tree in local memory; the host folds one partial a group"),
          kernel_strategy("two_pass", "a second kernel folds the partials"),
          kernel_strategy("single_pass", "the last group to finish folds the partials"),
          kernel_strategy("local_atomic",
                          "atomics in local memory, then one global atomic a group"),
          kernel_strategy("tuned", "the fastest kernel that we can write for the device"),
          kernel_strategy("compensated",
                          "tuned, with each addition's rounding error carried along"),
          kernel_strategy("exact", "the true sum, rounded once: the same bits on every device",
                          {.correctly_rounded = true}),
      } {
  for (const auto& more : {host_strategies(), cuda_peers(), opencl_peers(), host_peers()}) {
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
  const auto found = std::ranges::find_if(strategies_, [&](const StrategyPtr& strategy) {
    const StrategyInfo& info = strategy->info();
    return info.name == name && std::ranges::count(info.backends, backend) > 0;
  });
  return found == strategies_.end() ? nullptr : *found;
}

const KernelFile* Catalogue::file_of(const std::string& name, Backend backend) const {
  const auto found = std::ranges::find_if(
      kernels_, [&](const KernelFile& file) { return file.name == name && file.runs_on(backend); });
  return found == kernels_.end() ? nullptr : &*found;
}

StrategyPtr read_probe(Backend backend) {
  return backend == Backend::host ? host_read_probe() : kernel_read_probe();
}

}  // namespace rb
