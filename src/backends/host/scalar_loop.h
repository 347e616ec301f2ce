#pragma once

#include <cstdint>
#include <span>

#include "backends/host/tile.h"
#include "core/operator.h"
#include "core/value.h"

namespace rb::host {

// An operator's own definition, from kernels/ops, applied an element at a time.
class ScalarLoop {
 public:
  ScalarLoop(Op op, Type type);

  // Indices count from the start of the piece.
  Value operator()(const Piece& piece) const { return {result_type_, loop_(piece)}; }

  // The same over a few elements of 32 or 64 bits, each given in a word of its own.
  template <std::size_t kCount>
  [[nodiscard]] Value of(const std::array<std::uint64_t, kCount>& words) const {
    if (width_ == sizeof(std::uint64_t)) return of_array(std::as_bytes(std::span(words)));
    std::array<std::uint32_t, kCount> halves;
    for (std::size_t i = 0; i < kCount; ++i) halves[i] = static_cast<std::uint32_t>(words[i]);
    return of_array(std::as_bytes(std::span(halves)));
  }

  [[nodiscard]] Value of_array(std::span<const std::byte> elements) const {
    return (*this)({elements.data(), elements.data(), elements.size()});
  }

 private:
  using Loop = std::uint64_t (*)(const Piece&);

  Loop loop_;
  Type result_type_;
  std::size_t width_;
};

}  // namespace rb::host
