#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/type.h"

namespace rb {

// The least and the greatest answer that each output has had in many calls. The answers that pass
// form an interval, so if these two pass, all did. A NaN lies beyond either infinity.
struct Envelope {
  void widen(Type type, std::span<const std::byte> outputs);

  std::vector<std::byte> least;
  std::vector<std::byte> greatest;
};

}  // namespace rb
