#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/type.h"

namespace rb {

// Writes elements in C order as a .npy file. An empty shape holds one. Throws UsageError.
void write_npy(const std::string& path, Type type, const std::vector<std::uint64_t>& shape,
               std::span<const std::byte> elements);

}  // namespace rb
