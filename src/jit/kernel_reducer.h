#pragma once

#include <memory>
#include <vector>

#include "jit/kernel_device.h"
#include "jit/launch_plan.h"

namespace rb {

// A pass, compiled.
struct CompiledPass {
  std::unique_ptr<Kernel> kernel;
  std::uint64_t groups;
  std::uint64_t group_size;
};

struct CompiledPlan {
  LaunchPlan plan;
  std::vector<CompiledPass> launches;
};

// The first form serves any input. A second, if there is one, replaces it for input that is
// aligned.
std::shared_ptr<Reducer> make_kernel_reducer(const Problem& problem,
                                             std::vector<CompiledPlan> forms);

}  // namespace rb
