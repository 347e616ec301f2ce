#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "inputs/encoding.h"
#include "inputs/file.h"
#include "inputs/text_layout.h"

namespace rb {

inline constexpr std::size_t kLongestLine = 1 << 20;

// Delimiters beside the literal ones.
inline constexpr char kBlanks = ' ';  // any run of spaces and tabs
inline constexpr char kUndivided = '\n';

struct Row {
  std::uint64_t line = 0;
  std::uint64_t last_line = 0;     // later, if a quoted cell holds line breaks
  std::vector<std::string> cells;  // unquoted and trimmed, with no empty one at the end
  bool is_comment = false;         // it began with '#', which the first cell leaves out
  bool starts_in_quotes = false;
  bool ends_in_delimiter = false;
  bool is_unfinished = false;  // a quotation mark was never closed

  [[nodiscard]] std::string_view cell(std::size_t column) const {
    return column < cells.size() ? cells[column] : std::string_view();
  }
};

// The rows of a text file that hold anything, in UTF-8, whatever its line endings.
class RowReader {
 public:
  RowReader(const File& file, char delimiter, TextLayout layout = {});

  bool next(Row& row);
  [[nodiscard]] std::uint64_t bytes_read() const { return position_; }
  // The last line that was read, as it is in the file.
  [[nodiscard]] const std::string& line() const { return line_; }

  // Called for each line that makes no row: one that is empty, or that the layout skips.
  std::function<void(std::uint64_t line, bool is_empty)> on_no_row;

 private:
  bool refill();
  bool next_line();
  std::string quoted_cell(std::string_view& rest, Row& row);
  void split(Row& row);

  const File& file_;
  char delimiter_;
  TextLayout layout_;
  TextEncoding encoding_;
  std::uint64_t position_ = 0;
  std::string buffer_;
  std::size_t used_ = 0;
  bool after_return_ = false;
  std::string line_;
  std::uint64_t line_number_ = 0;
};

}  // namespace rb
