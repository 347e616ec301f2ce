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

[[noreturn]] void refuse_without_numbers(const File& file, const Sample& sample,
                                         const TextLayout& layout) {
  const auto refuse_first = [&](const Sample& divided, bool (*is_near_miss)(std::string_view)) {
    for (const Row& row : divided.rows) {
      const auto cell = std::ranges::find_if(row.cells, is_near_miss);
      if (cell == row.cells.end() || row.line == layout.header || is_number(*cell)) continue;
      file.refuse_line(row.line, not_a_number(*cell) + "; write it as in -1234.5");
    }
  };
  refuse_first(sample, is_meant_as_value);
  for (const char delimiter : kDelimiters)
    refuse_first({file, delimiter, layout}, is_adorned_number);
  const bool hides_numbers =
      sample.comment.cell(0).find_first_of("0123456789") != std::string::npos;
  file.refuse(std::string("has no numbers in its first lines; ") +
              (hides_numbers ? "give --hash-lines data if those that begin with # are not comments"
                             : "give --input a column of numbers, or a .npy file"));
}

// Of several rows of words above the numbers, the first is the header and the others give units.
const Row* first_of_headers(const Sample& sample, std::size_t column) {
  const Row* header = sample.header();
  if (header == &sample.comment && is_number(header->cell(column)))
    return nullptr;  // it may be data
  if (header == nullptr || header == &sample.comment || sample.width == 1) return header;
  while (header != sample.rows.data() && (header - 1)->cells.size() >= sample.width) --header;
  return header;
}

}  // namespace

Table find_table(const File& file, const InputFile& input) {
  const std::string& column = input.column;
  Sample sample = best_sample(file, input);
  const auto refuse_if_empty = [&] {
    if (sample.width == 0 || sample.data().empty())
      refuse_without_numbers(file, sample, input.layout);
  };
  refuse_if_empty();

  Table table{.delimiter = sample.delimiter};
  table.is_one_row = column.empty() && sample.data().size() == 1 && sample.is_all_numbers() &&
                     sample.width > 1 && sample.header() == nullptr;
  const Columns chosen = table.is_one_row ? Columns{{0}} : choose_columns(file, sample, input);
  table.columns = chosen.indices;
  table.names.resize(table.columns.size());
  table.gaps_are_nan =
      info(input.op).skips_nan() && !is_integer(input.type.value_or(input.text_type));
  refuse_if_empty();

  // Rows between the header and the first number may be units, but not gaps or botched values.
  while (sample.start > 1 && sample.rows[sample.start - 2].cells.size() >= sample.width) {
    const auto cell = sample.rows[sample.start - 1].cell(table.columns[0]);
    if (!cell.empty() && (!mentions_number(cell) || lower(cell) == lower(column))) break;
    --sample.start;
  }
  if (const Row* names =
          chosen.names != nullptr ? chosen.names : first_of_headers(sample, table.columns[0])) {
    table.header_line = names->line;
    for (std::size_t k = 0; k < table.columns.size(); ++k)
      table.names[k] = names->cell(table.columns[k]);
    if (sample.start > 0 && sample.rows[sample.start - 1].line > names->line)
      table.units_line = sample.rows[sample.start - 1].line;
  }
  table.first_line = sample.data().front().line;
  // Under a header, a row may leave out its last cells. Elsewhere the others may have shifted.
  const Row* header = sample.header();
  table.most_cells =
      header != nullptr && sample.delimiter != kBlanks ? header->cells.size() : sample.width;
  table.fewest_cells = header != nullptr && sample.delimiter != kBlanks ? 0 : table.most_cells;
  return table;
}

}  // namespace rb
