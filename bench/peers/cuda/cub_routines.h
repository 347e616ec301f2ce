// All that the rest of the program sees of the code that nvcc compiles.
#pragma once

#include <driver_types.h>

#include <cstddef>
#include <cstdint>

#include "core/operator.h"

namespace rb {

// Rows, which have one length, or segments, which have offsets.
struct CubSegments {
  std::int64_t count = 0;
  std::int64_t length = 0;
  const void* offsets = nullptr;
  std::size_t offset_bytes = 0;
  bool fixed_size = false;  // for rows: the overloads that take a length in place of offsets
};

struct CubCall {
  const void* x = nullptr;
  const void* y = nullptr;
  std::uint64_t n = 0;
  void* out = nullptr;
  void* extremum = nullptr;  // ArgMin and ArgMax write the winning value too
  void* scratch = nullptr;   // while null, a call only sets scratch_bytes
  std::size_t scratch_bytes = 0;
  cudaStream_t stream = nullptr;
  CubSegments segments{};
};

using CubRoutine = cudaError_t (*)(CubCall&);

// Each is null for what it does not cover. Counts are 32-bit, CUB's faster case, except in the
// default mode's sum, argmin and argmax, which take any.
CubRoutine cub_default(Op op, Type type);
CubRoutine cub_atomic_sum(Type type);
CubRoutine cub_deterministic_sum(Type type);

// For rows and segments. Only sum takes 2^31 elements or more. ArgMin and ArgMax leave pairs of an
// index and a value at `extremum`, from which cub_take_indices() fills `out`.
CubRoutine cub_segmented(Op op, Type type);
cudaError_t cub_take_indices(const CubCall& call, std::size_t pair_bytes);

}  // namespace rb
