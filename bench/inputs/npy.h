#pragma once

#include <string_view>

#include "inputs/array_file.h"
#include "inputs/file.h"

namespace rb {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

// Reads the header of a file that starts with kNpyMagic, and checks it against the file's length.
ArrayLayout read_npy_header(const File& file);

}  // namespace rb
