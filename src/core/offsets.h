#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/type.h"

namespace rb {

// Throws UsageError, naming the first bad one, unless these integers never fall and lie from 0 to
// n.
void require_offsets(std::span<const std::byte> offsets, Type type, std::uint64_t n);

}  // namespace rb
