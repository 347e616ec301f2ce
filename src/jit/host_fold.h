#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/operator.h"

namespace rb {

// Folds, in order, the partial results that a kernel left for the host.
struct HostFold {
  std::size_t partial_bytes = 0;
  void (*fold)(std::span<const std::byte> partials, std::uint64_t& answer_bits) = nullptr;
};

// For partials that are the operator's accumulators.
HostFold host_fold(Op op, Type type);

}  // namespace rb
