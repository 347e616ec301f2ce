#pragma once

#include <memory>
#include <vector>

#include "jit/kernel_device.h"
#include "jit/launch_plan.h"

namespace rb {

// A pass, compiled.
struct Launch {
  std::unique_ptr<Kernel> kernel;
  std::uint64_t groups;
  std::uint64_t group_size;
};

// `if_aligned` may be empty. Otherwise it replaces `launches` for input that is aligned.
std::shared_ptr<Reducer> make_kernel_reducer(const LaunchPlan& plan, const Problem& problem,
                                             std::vector<Launch> launches,
                                             std::vector<Launch> if_aligned);

}  // namespace rb
