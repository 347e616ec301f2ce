#pragma once

#include "backends/cuda/cuda_buffer.h"
#include "core/strategy.h"

namespace rb {

// The device address of the problem's first element in `array`, which is input.x or input.y.
inline const void* first_element(const Input& input, std::uint64_t array, const Problem& problem) {
  return CudaBuffer::pointer<std::byte>(*input.buffer) +
         (array + problem.offset) * info(problem.type).bytes;
}

}  // namespace rb
