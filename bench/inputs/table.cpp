#include "inputs/table.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.h"
#include "inputs/decimal.h"
#include "inputs/sample.h"

namespace rb {
namespace {

// "about 1.5", or a number in full-width digits, which are U+FF10 to U+FF19.
bool mentions_number(std::string_view cell) {
  const auto at = cell.find("\xef\xbc");
  const bool full_width =
      at != std::string_view::npos && at + 2 < cell.size() && (cell[at + 2] & 0xf0) == 0x90;
  return full_width || std::ranges::any_of(split(cell, ' '), is_number);
}

}  // namespace

Table find_table(const File& file, const std::string& column) {
  Sample sample = best_sample(file, column);
  const auto refuse_if_empty = [&] {
    if (sample.width > 0 && !sample.data().empty()) return;
    if (!sample.data().empty()) {
      const Row& row = sample.data().front();
      file.refuse_line(row.line,
                       fmt::format("{} is not a plain number; write it as in -1234.5",
                                   excerpt(*std::ranges::find_if(row.cells, is_meant_as_value))));
    }
    file.refuse(
        "has no numbers in its first lines; give --input a column of numbers, or a .npy file");
  };
  refuse_if_empty();
  Table table{.delimiter = sample.delimiter};
  table.is_one_row = column.empty() && sample.data().size() == 1 && sample.is_all_numbers() &&
                     sample.width > 1 && sample.header() == nullptr;
  if (!table.is_one_row) table.column = choose_column(file, sample, column);
  refuse_if_empty();

  // Rows between the header and the first number may be units, but not gaps or botched values.
  while (sample.start > 1 && sample.rows[sample.start - 2].cells.size() >= sample.width) {
    const auto cell = sample.rows[sample.start - 1].cell(table.column);
    if (!cell.empty() && (!mentions_number(cell) || lower(cell) == lower(column))) break;
    --sample.start;
  }
  table.first_line = sample.data().front().line;
  // Under a header, a row may leave out its last cells. Elsewhere the others may have shifted.
  const Row* header = sample.header();
  table.most_cells = header != nullptr ? header->cells.size() : sample.width;
  table.fewest_cells = header != nullptr && sample.delimiter != kBlanks ? 0 : table.most_cells;
  return table;
}

}  // namespace rb
