#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/problem.h"
#include "core/value.h"

namespace rb {

// Folds, in order, the partial results that a kernel left for the host.
struct HostFold {
  std::size_t partial_bytes = 0;
  void (*fold)(std::span<const std::byte> partials, std::uint64_t& answer_bits) = nullptr;
};

// For partials that are the operator's accumulators.
HostFold host_fold(Op op, Type type);

// A plain kernel's partials are numbers of the arithmetic type. This is the operator that combines
// them: sum for dot, and for nrm2, whose partials are sums of squares.
Op combining(Op op);

// The answer from such partials. For a position each has an index, counted as the answer is.
Value fold_plain(const Problem& problem, std::span<const std::byte> partials,
                 std::span<const std::byte> indices, std::size_t index_bytes);

// The partial of no elements.
Value empty_partial(Op op, Type type);

// A signed index of 4 or 8 bytes.
std::int64_t index_in(std::span<const std::byte> bytes);

}  // namespace rb
