// The reducers behind partials, on every back end.
#pragma once

#include <cstdint>
#include <memory>

#include "core/partial_format.h"
#include "core/strategy.h"

namespace rb {

// It writes a partial for each output. The problem of an integer sum has a 64-bit result.
std::shared_ptr<const Reducer> partial_reducer(const Problem& problem, Device& device,
                                               const Params& params);

// For a device that runs kernels. Its x holds `problem.n()` totals, and it writes as many answers.
// It waits, and throws UsageError for a total that the format refuses.
std::shared_ptr<const Reducer> finishing_reducer(const PartialFormat& format,
                                                 const Problem& problem, Device& device);

}  // namespace rb
