#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "jit/kernel_device.h"
#include "jit/launch_plan.h"

namespace rb {

struct Launch {
  std::unique_ptr<Kernel> kernel;
  std::uint64_t groups;
  std::uint64_t group_size;
};

// What a call leaves for the host: the partials, or else the answer.
std::uint64_t output_bytes(const LaunchPlan& plan, const Problem& problem);

// `launches` are the plan's passes, compiled for `device`.
std::unique_ptr<Reducer> make_plan_reducer(const LaunchPlan& plan, const Problem& problem,
                                           KernelDevice& device, std::vector<Launch> launches);

}  // namespace rb
