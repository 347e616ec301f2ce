#include "data/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "core/text.h"
#include "data/decimal.h"

namespace rb {
namespace {

constexpr std::size_t kSampleRows = 1000;
constexpr std::size_t kColumnsListed = 8;

// A number, or a stand-in or a botched one ("N/A", "1.2.3", "12 kg"). To take such a cell for a
// title would lose a row in silence.
bool is_meant_as_value(std::string_view cell) {
  constexpr std::array<std::string_view, 7> kMissing = {"na",   "n/a", "#n/a", "null",
                                                        "none", "?",   "-"};
  if (is_number(cell) || std::ranges::count(kMissing, lower(cell)) > 0) return true;
  if (cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?'))) return true;
  const auto is_letter = [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; };
  const auto digit = cell.find_first_of("0123456789");
  if (digit > 3 || std::ranges::any_of(cell.substr(0, digit), is_letter)) return false;
  const bool is_date = cell.find_first_of("-/:", digit) != std::string_view::npos;
  return !is_date && std::ranges::count_if(cell, is_letter) <= 2;
}

// "about 1.5", or a number in full-width digits, which are U+FF10 to U+FF19.
bool mentions_number(std::string_view cell) {
  const auto at = cell.find("\xef\xbc");
  const bool full_width =
      at != std::string_view::npos && at + 2 < cell.size() && (cell[at + 2] & 0xf0) == 0x90;
  return full_width || std::ranges::any_of(split(cell, ' '), is_number);
}

bool has_value(const Row& row) { return std::ranges::any_of(row.cells, is_meant_as_value); }

// The first rows of a file, as one delimiter divides them.
struct Sample {
  Sample(const File& file, char delimiter) : delimiter(delimiter) {
    RowReader reader(file, delimiter);
    std::map<std::size_t, std::size_t> rows_of_width;
    for (Row row; rows.size() < kSampleRows && reader.next(row);) {
      if (row.is_comment) {
        if (fitting == 0) comment = row;
        continue;
      }
      rows.push_back(row);
      if (std::ranges::any_of(row.cells, is_number)) {
        const bool trails = row.ends_in_delimiter && delimiter != kBlanks;
        if (delimiter == kUndivided || row.cells.size() > 1 || trails) ++fitting;
        if (++rows_of_width[row.cells.size()] >= rows_of_width[width]) width = row.cells.size();
      }
      if (reader.bytes_read() > 4 * kLongestLine) break;
    }
    // Narrower rows with numbers are titles ("Samples: 100") only above the first full row.
    const auto is_full = [&](const Row& row) { return row.cells.size() >= width; };
    start = std::find_if(std::ranges::find_if(rows, is_full), rows.end(), has_value) - rows.begin();
    while (start > 0 && has_value(rows[start - 1])) --start;
  }

  [[nodiscard]] std::span<const Row> data() const { return std::span(rows).subspan(start); }

  // The row that names the columns, if there is one.
  [[nodiscard]] const Row* header() const {
    if (start == 0) return comment.cells.size() == width ? &comment : nullptr;
    const auto names = rows[start - 1].cells.size();
    return names == width || (names > 1 && delimiter != kBlanks) ? &rows[start - 1] : nullptr;
  }

  [[nodiscard]] std::size_t values_in(std::size_t column) const {
    return std::ranges::count_if(
        data(), [&](const Row& row) { return is_meant_as_value(row.cell(column)); });
  }

  [[nodiscard]] bool is_all_numbers() const {
    return std::ranges::all_of(
        data(), [](const Row& row) { return std::ranges::all_of(row.cells, is_number); });
  }

  char delimiter;
  std::vector<Row> rows;
  Row comment;              // the last one above the data: numpy.savetxt puts its header there
  std::size_t fitting = 0;  // rows that the delimiter divides, and that hold a number
  std::size_t width = 0;    // the commonest count of cells in a row with a number
  std::size_t start = 0;    // the first row of data
};

// "1,5" and "1 000" are one number or two. A header or --column can settle it.
bool is_two_columns(const File& file, const Sample& divided, const std::string& column) {
  const bool one_name = divided.start > 0 && divided.rows[divided.start - 1].cells.size() == 1;
  const auto number = parse_number<std::size_t>(column);
  if (one_name) return number.value_or(1) > 1;
  if (divided.header() != nullptr || number) return true;
  const Row& row = divided.data().front();
  refuse_line(
      file, row.line,
      fmt::format(
          "{} could be one number or several; choose a column with --column, or "
          "put a header of one name above the numbers",
          excerpt(fmt::to_string(fmt::join(row.cells, std::string(1, divided.delimiter))))));
}

Sample best_sample(const File& file, const std::string& column) {
  Sample best(file, kUndivided);
  const auto first = best.rows.empty() ? "" : lower(best.rows.front().cell(0));
  if (first.size() == 5 && first.starts_with("sep=")) return {file, first.back()};  // Excel's hint
  for (const char delimiter : {'\t', ';', '|', ',', kBlanks}) {
    Sample sample(file, delimiter);
    const auto wins_tie = [&] {
      if (best.delimiter != kUndivided) return sample.is_all_numbers() && !best.is_all_numbers();
      return delimiter == '\t' || (sample.width == 1 && delimiter != kBlanks) ||
             is_two_columns(file, sample, column);
    };
    if (sample.fitting > best.fitting ||
        (sample.fitting == best.fitting && best.fitting > 0 && wins_tie())) {
      best = std::move(sample);
    }
  }
  return best;
}

std::string list_columns(const Sample& sample, std::span<const std::size_t> columns) {
  std::vector<std::string> names;
  for (const auto column : columns.first(std::min(columns.size(), kColumnsListed))) {
    const auto name = sample.header() == nullptr ? "" : sample.header()->cell(column);
    names.push_back(name.empty() ? std::to_string(column + 1)
                                 : fmt::format("{} ({})", column + 1, excerpt(name)));
  }
  return fmt::format("{}{}", fmt::join(names, ", "), columns.size() > names.size() ? ", ..." : "");
}

// Takes the first row that holds the name for the header, and so moves the start of the data.
std::optional<std::size_t> find_name(const File& file, Sample& sample, const std::string& name) {
  const auto find_in = [&](const Row& row) -> std::optional<std::size_t> {
    std::vector<std::size_t> exact;
    std::vector<std::size_t> loose;
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      if (lower(row.cells[i]) == lower(trim(name)))
        (row.cells[i] == name ? exact : loose).push_back(i);
    }
    const auto& found = exact.empty() ? loose : exact;
    if (found.size() > 1) {
      refuse_line(file, row.line,
                  fmt::format("columns {} and {} are both named {}; give --column the number",
                              found[0] + 1, found[1] + 1, excerpt(name)));
    }
    return found.empty() ? std::nullopt : std::optional(found[0]);
  };
  if (const Row* header = sample.header()) {
    if (const auto column = find_in(*header)) return column;
  }
  // A number is a name only in the first row; a name further down must not be a cell of the data.
  for (std::size_t i = 0; i < sample.rows.size() && (i <= sample.start || !is_number(name)); ++i) {
    const Row& row = sample.rows[i];
    if (i > sample.start && has_value(row)) continue;
    const auto column = find_in(row);
    if (!column || (row.cells.size() == 1 && sample.width > 1)) continue;
    if (i == sample.start && !is_number(row.cell(*column)) && sample.values_in(*column) == 0) break;
    if (i > sample.start && sample.width == 1) break;
    sample.start = std::max(sample.start, i + 1);
    return column;
  }
  return std::nullopt;
}

std::vector<std::size_t> numeric_columns(const Sample& sample) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < sample.width; ++column) {
    if (sample.values_in(column) > 0) columns.push_back(column);
  }
  return columns;
}

// With no header, a first row like "id,2023" may be one.
void refuse_numeric_header(const File& file, const Sample& sample, std::size_t chosen) {
  const Row& row = sample.data().front();
  if (sample.header() != nullptr || !is_number(row.cell(chosen))) return;
  for (std::size_t column = 0; column < sample.width; ++column) {
    const bool heads_numbers = sample.values_in(column) + 1 == sample.data().size();
    if (sample.data().size() == 1 || !heads_numbers || is_meant_as_value(row.cell(column)))
      continue;
    refuse_line(file, row.line,
                fmt::format("{} could be a name or a value; remove the line if it is a header",
                            excerpt(row.cell(chosen))));
  }
}

std::size_t choose_column(const File& file, Sample& sample, const std::string& wanted) {
  const auto numeric = numeric_columns(sample);
  const auto number = parse_number<std::size_t>(wanted).value_or(0);
  const auto width = std::max(sample.width, sample.header() ? sample.header()->cells.size() : 0);
  if (!wanted.empty() && (number < 1 || number > width)) {
    if (const auto named = find_name(file, sample, wanted)) return *named;
    file.refuse(fmt::format("has no column {}; give --column one of {}", excerpt(wanted),
                            list_columns(sample, numeric)));
  }
  if (wanted.empty() && numeric.size() > 1) {
    file.refuse(fmt::format("has {} columns of numbers; give --column one of {}", numeric.size(),
                            list_columns(sample, numeric)));
  }
  const auto column = wanted.empty() ? numeric.at(0) : number - 1;
  refuse_numeric_header(file, sample, column);
  return column;
}

}  // namespace

Table find_table(const File& file, const std::string& column) {
  Sample sample = best_sample(file, column);
  const auto refuse_if_empty = [&] {
    if (sample.width > 0 && !sample.data().empty()) return;
    if (!sample.data().empty()) {
      const Row& row = sample.data().front();
      refuse_line(file, row.line,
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

void refuse_line(const File& file, std::uint64_t line, std::string_view problem) {
  file.refuse(fmt::format("line {}: {}", line, problem));
}

}  // namespace rb
