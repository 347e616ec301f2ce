#pragma once

#include <cstdint>

#include "measure/prepared_case.h"

namespace rb {

// Finds whether rows of normal data give the same bits alone, among few and among many; likewise
// columns and segments. It sets `batch_invariant` for those of the cases, all of one problem, for
// which that has a meaning. Overwrites the buffer.
void measure_batch_invariance(InputBuffer& buffer, const PreparedCases& cases, std::uint64_t seed);

}  // namespace rb
