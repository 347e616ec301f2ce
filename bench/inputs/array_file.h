#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "inputs/file.h"
#include "inputs/scalar.h"
#include "inputs/source.h"

namespace rb {

// How one item of a binary file is written.
struct Encoding {
  std::string_view code;  // NumPy's, without the byte order: "f4"
  std::size_t bytes;
  Type type;  // holds every value, and has the same bits if it has the same size
  Number (*decode)(const std::byte*);
};

// Null for a dtype that has no element type here.
const Encoding* find_encoding(std::string_view code);

// The dtype that has a type's own bits.
const Encoding& encoding_of(Type type);

// An array of items in a binary file.
struct ArrayLayout {
  const Encoding* encoding;
  bool big_endian = false;
  bool fortran_order = false;
  std::uint64_t start = 0;
  std::uint64_t count = 0;
  std::vector<std::uint64_t> shape;
};

// The items in C order, converted to `type`. Refuses the file if one of them does not fit.
SourcePtr array_source(FilePtr file, const ArrayLayout& layout, Type type);

// A file of nothing but little-endian elements.
SourcePtr raw_source(FilePtr file, Type type);
// The same elements in a temporary file, which any thread may read in any order. A Fortran-order
// array allows neither. `path` names it in messages.
SourcePtr temporary_copy(const Source& source, const std::string& path);

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

// Reads the header of a file that starts with kNpyMagic, and checks it against the file's length.
ArrayLayout read_npy_header(const File& file);

}  // namespace rb
