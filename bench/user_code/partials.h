// A user's kernel leaves numbers of the arithmetic type for the host to fold.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/problem.h"
#include "core/value.h"

namespace rb {

// False where one number cannot stand for a part of the input, as in a mean.
bool has_partials(Op op);

// The operator that combines them: sum for dot, and for nrm2, whose partials are sums of squares.
Op combining(Op op);

// The answer. For a position each partial has an index, counted as the answer is.
Value fold_user_partials(const Problem& problem, std::span<const std::byte> partials,
                         std::span<const std::byte> indices, std::size_t index_bytes);

// The partial of no elements, and so what the output of a kernel that adds to it starts at.
Value empty_partial(Op op, Type type);

// A signed index of 4 or 8 bytes.
std::int64_t index_in(std::span<const std::byte> bytes);

}  // namespace rb
