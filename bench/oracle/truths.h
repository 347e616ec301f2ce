#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "core/problem.h"
#include "inputs/source.h"
#include "oracle/oracle.h"
#include "oracle/partition.h"

namespace rb {

// Is shown the truths of consecutive outputs, of which the first has the given index.
using TruthVisitor = std::function<void(std::uint64_t first, std::span<const Expected> truths)>;

// Works out every output, and keeps none. Many threads read the sources and call `visit`, in any
// order.
void for_each_truth(const Problem& problem, const Partition& partition, const Sources& sources,
                    const TruthVisitor& visit);

}  // namespace rb
