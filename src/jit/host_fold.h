#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/operator.h"

namespace rb {

inline constexpr std::size_t kMostAccumulatorBytes = 32;

// Folds, in order, the accumulators that a kernel left for the host.
struct HostFold {
  using Total = std::array<std::byte, kMostAccumulatorBytes>;

  std::size_t partial_bytes = 0;
  Total identity{};
  void (*add)(Total& total, std::span<const std::byte> partials) = nullptr;
  std::uint64_t (*finish)(const Total& total) = nullptr;  // the answer's bits
};

HostFold host_fold(Op op, Type type);

}  // namespace rb
