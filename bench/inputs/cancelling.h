#pragma once

#include "core/problem.h"
#include "inputs/computed.h"
#include "inputs/random.h"

namespace rb {

// Terms that cancel within each output, but for a small remainder. With `weights`, the second array
// of a dot product, which weighs a term and its opposite alike. `offsets` is null but for segments.
Filler<double> cancelling(const Problem& problem, const SourcePtr& offsets, Random random,
                          bool weights);

}  // namespace rb
