#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "inputs/scalar.h"

namespace rb {

// Copies a matrix in C order, of elements of `bytes` each, so that its columns become rows.
template <std::size_t kBytes = 2>
void transpose(std::size_t bytes, const std::byte* from, std::byte* to, std::size_t rows,
               std::size_t columns) {
  if constexpr (kBytes < 16) {
    if (bytes != kBytes) return transpose<2 * kBytes>(bytes, from, to, rows, columns);
  }
  constexpr std::size_t kBand = 16;  // rows, whose cache lines stay while their columns are read
  for (std::size_t top = 0; top < rows; top += kBand) {
    for (std::size_t column = 0; column < columns; ++column) {
      for (std::size_t row = top; row < std::min(top + kBand, rows); ++row)
        store(to, column * rows + row,
              load<std::array<std::byte, kBytes>>(from, row * columns + column));
    }
  }
}

}  // namespace rb
