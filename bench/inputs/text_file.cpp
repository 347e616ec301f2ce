
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "core/text.h"
#include "inputs/array_file.h"
#include "inputs/decimal.h"
#include "inputs/table.h"

namespace rb {
namespace {

constexpr std::size_t kMostBytesHeld = 8 << 20;

// Calls `visit(row)` for each row of data while it returns true.
template <class Visit>
void for_each_row(const File& file, const Table& table, Visit visit) {
  RowReader reader(file, table.delimiter);
  for (Row row; reader.next(row);) {
    if (row.is_unfinished)
      file.refuse_line(row.line, "a quotation mark is never closed; add the other");
    if (row.line >= table.first_line && !row.is_comment && !visit(row)) return;
  }
}

std::span<const std::string> chosen_cells(const Table& table, const Row& row) {
  if (table.is_one_row) return row.cells;
  return std::span(row.cells)
      .subspan(std::min(table.column, row.cells.size()))
      .first(table.column < row.cells.size() ? 1 : 0);
}

// The first cell that only one mark can read decides. Failing that, "1.234" has a decimal point,
// except among semicolons, which are the custom where it means a thousand and more.
char decimal_mark(const File& file, const Table& table) {
  char mark = 0;
  std::uint64_t doubtful_line = 0;
  std::string doubtful;
  for_each_row(file, table, [&](const Row& row) {
    for (const auto& cell : chosen_cells(table, row)) {
      if (mark != 0 || cell.find_first_of(".,") == std::string::npos) continue;
      const bool point = parse_decimal(cell, '.').has_value();
      if (point != parse_decimal(cell, ',').has_value()) {
        mark = point ? '.' : ',';
      } else if (point && doubtful.empty() &&
                 (table.delimiter == ';' || cell.find(',') != std::string::npos)) {
        doubtful = cell;
        doubtful_line = row.line;
      }
    }
    return mark == 0;
  });
  if (mark == 0 && !doubtful.empty()) {
    file.refuse_line(
        doubtful_line,
        fmt::format("{} could have decimals or thousands; write {}0 for decimals, or take "
                    "the separators out",
                    excerpt(doubtful), doubtful));
  }
  return mark == 0 ? '.' : mark;
}

void check_shape(const File& file, const Table& table, const Row& row) {
  if (!table.is_one_row && row.cell(table.column).empty()) {
    file.refuse_line(
        row.line,
        fmt::format("column {} is empty; fill it in, with NaN if need be, or remove the line",
                    table.column + 1));
  }
  if (row.cells.size() > table.most_cells || row.cells.size() < table.fewest_cells) {
    file.refuse_line(row.line,
                     fmt::format("the table is {} wide but this row is {}; put quotation marks "
                                 "around a cell that holds the delimiter",
                                 table.most_cells, row.cells.size()));
  }
}

void check_not_a_total(const File& file, const Row& last) {
  constexpr std::array<std::string_view, 4> kLabels = {"total", "totals", "grand total", "sum"};
  for (const auto& cell : last.cells) {
    const auto label = lower(cell.substr(0, cell.find(':')));
    if (std::ranges::count(kLabels, label) == 0) continue;
    file.refuse_line(
        last.line,
        fmt::format(
            "{} looks like a total of the rows above; remove the line, or rename it if it is data",
            excerpt(cell)));
  }
}

std::string why_unreadable(const std::string& cell, char mark, Type type) {
  if (parse_decimal(cell, mark)) {
    return fmt::format("{} does not fit {}; {}", excerpt(cell), info(type).name,
                       type == Type::f64 || type == Type::c128
                           ? "no --type holds it, so correct it"
                           : "use a --type that holds it, such as f64");
  }
  if (is_number(cell)) {
    return fmt::format("{} does not use the decimal {} as other lines do; use one mark throughout",
                       excerpt(cell), mark == '.' ? "point" : "comma");
  }
  return fmt::format("{} is not a number; correct or remove it, or choose another --column",
                     excerpt(cell));
}

}  // namespace

SourcePtr text_source(const File& file, Type type, const std::string& column) {
  const Table table = find_table(file, column);
  const char mark = decimal_mark(file, table);
  std::vector<std::byte> held;
  std::shared_ptr<File> spilled;
  Row last;
  for_each_row(file, table, [&](Row& row) {
    check_shape(file, table, row);
    for (const auto& cell : chosen_cells(table, row)) {
      const auto decimal = parse_decimal(cell, mark);
      held.resize(held.size() + info(type).bytes);
      if (!decimal || !store_decimal(*decimal, type, &held[held.size() - info(type).bytes])) {
        file.refuse_line(row.line, why_unreadable(cell, mark, type));
      }
    }
    if (held.size() >= kMostBytesHeld) {
      if (!spilled) spilled = File::temporary(file.path());
      spilled->append(held);
      held.clear();
    }
    std::swap(last, row);
    return true;
  });
  check_not_a_total(file, last);
  if (!spilled) return source_from_bytes(type, std::move(held));
  spilled->append(held);
  return raw_source(spilled, type);
}

}  // namespace rb
