#pragma once

#include <cstddef>
#include <cstdint>

#include "core/type.h"

namespace rb::host {

// Copies scattered elements to contiguous memory, and may convert them on the way.
struct Gather {
  // Element i is from[i * stride].
  void (*strided)(std::byte* to, const std::byte* from, std::int64_t stride, std::size_t count);
  // Element i is from[places[i]].
  void (*listed)(std::byte* to, const std::byte* from, const std::int64_t* places,
                 std::size_t count);
};

// `to` is `from` itself, its arithmetic type or its widest. A complex number that is made real
// gives |re| + |im|.
Gather gather_for(Type from, Type to);

}  // namespace rb::host
