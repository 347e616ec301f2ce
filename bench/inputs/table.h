#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "inputs/file.h"
#include "inputs/input_file.h"
#include "inputs/rows.h"
#include "inputs/source.h"

namespace rb {

// Where the numbers are in a text file.
struct Table {
  char delimiter = kUndivided;
  std::uint64_t header_line = 0;  // 0 if there is none
  std::uint64_t units_line = 0;   // a row between the header and the numbers, or 0
  std::uint64_t first_line = 0;
  std::vector<std::size_t> columns;  // those to read, rising
  std::vector<std::string> names;    // of those, in the header
  std::size_t fewest_cells = 0;      // in a row of data
  std::size_t most_cells = 0;
  bool is_one_row = false;    // every cell of the only row is an element
  bool gaps_are_nan = false;  // a missing cell is NaN, and not a fault
};

// Works this out from the first rows, and refuses a file that can be read in two ways.
Table find_table(const File& file, const InputFile& input);

// The chosen columns of a text file, row by row. It is parsed once, here; a long one is kept in a
// temporary file.
SourcePtr text_source(const File& file, const InputFile& input, Account& account);

}  // namespace rb
