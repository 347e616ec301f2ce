#pragma once

#include <memory>

#include "backends/host/lane_kernel.h"

namespace rb::host {

// Tries each call with `plain`, and keeps its totals if the inexact flag shows that nothing was
// rounded. Otherwise `careful`, whose accumulators have the same fields, reads the elements again.
std::unique_ptr<const LaneKernel> plain_first(std::unique_ptr<const LaneKernel> plain,
                                              std::unique_ptr<const LaneKernel> careful);

}  // namespace rb::host
