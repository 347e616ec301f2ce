// All that the rest of the program sees of the code that nvcc compiles.
#pragma once

#include <driver_types.h>

#include <cstddef>
#include <cstdint>

#include "core/operator.h"

namespace rb {

struct CubCall {
  const void* x = nullptr;
  const void* y = nullptr;
  std::uint64_t n = 0;
  void* out = nullptr;
  void* extremum = nullptr;  // ArgMin and ArgMax write the winning value too
  void* scratch = nullptr;   // while null, a call only sets scratch_bytes
  std::size_t scratch_bytes = 0;
  cudaStream_t stream = nullptr;
};

using CubRoutine = cudaError_t (*)(CubCall&);

// Each is null for what it does not cover. Counts are 32-bit, CUB's faster case, except in the
// default mode's sum, argmin and argmax, which take any.
CubRoutine cub_default(Op op, Type type);
CubRoutine cub_atomic_sum(Type type);
CubRoutine cub_deterministic_sum(Type type);

}  // namespace rb
