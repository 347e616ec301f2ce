#include "inputs/sample.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "core/text.h"
#include "inputs/decimal.h"

namespace rb {
namespace {

constexpr std::size_t kColumnsListed = 8;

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
std::optional<Columns> find_name(const File& file, Sample& sample, const std::string& name) {
  const auto find_in = [&](const Row& row) -> std::optional<std::size_t> {
    std::vector<std::size_t> exact;
    std::vector<std::size_t> loose;
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      if (lower(row.cells[i]) == lower(trim(name)))
        (row.cells[i] == name ? exact : loose).push_back(i);
    }
    const auto& found = exact.empty() ? loose : exact;
    if (found.size() > 1) {
      file.refuse_line(row.line,
                       fmt::format("columns {} and {} are both named {}; give --column the number",
                                   found[0] + 1, found[1] + 1, excerpt(name)));
    }
    return found.empty() ? std::nullopt : std::optional(found[0]);
  };
  // Where names and cells differ in number, a name's place says nothing of its column's.
  const auto column_at = [&](std::size_t index, const Row& row) -> Columns {
    const bool too_few =
        row.cells.size() < sample.width && !row.ends_in_delimiter && &row != sample.header();
    if (sample.delimiter == kBlanks ? row.cells.size() == sample.width : !too_few)
      return {{index}, &row};
    file.refuse_line(row.line,
                     fmt::format("it has {} names for {} columns; give --column the number",
                                 row.cells.size(), sample.width));
  };
  if (const Row* header = sample.header()) {
    if (const auto column = find_in(*header)) return column_at(*column, *header);
  }
  if (sample.header_is_given) return std::nullopt;
  // A number is a name only in the first row; a name further down must not be a cell of the data.
  for (std::size_t i = 0; i < sample.rows.size() && (i <= sample.start || !is_number(name)); ++i) {
    const Row& row = sample.rows[i];
    if (i > sample.start && has_value(row)) continue;
    const auto column = find_in(row);
    if (!column || (row.cells.size() == 1 && sample.width > 1)) continue;
    if (i == sample.start && !is_number(row.cell(*column)) && sample.values_in(*column) == 0) break;
    if (i > sample.start && sample.width == 1) break;
    sample.start = std::max(sample.start, i + 1);
    return column_at(*column, row);
  }
  return std::nullopt;
}

std::vector<std::size_t> numeric_columns(const Sample& sample, std::size_t width) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < width; ++column) {
    if (sample.values_in(column) > 0) columns.push_back(column);
  }
  return columns;
}

bool is_year(std::string_view cell) {
  const int number = parse_number<int>(cell).value_or(0);
  return number >= 1900 && number <= 2100;
}

// Whether a first row that has a number in the chosen column has the look of a header even so.
bool may_be_header(const Sample& sample, std::size_t chosen) {
  const Row& first = sample.data().front();
  const auto others = sample.data().subspan(1);
  bool counts_up = true;  // as pandas names columns
  for (std::size_t column = 0; column < sample.width; ++column) {
    if (!is_meant_as_value(first.cell(column)) && sample.values_in(column) == others.size())
      return true;
    counts_up = counts_up && first.cell(column) == std::to_string(column);
  }
  const auto any_other = [&](auto holds) {
    return std::ranges::any_of(others, [&](const Row& row) { return holds(row.cell(chosen)); });
  };
  const auto is_whole = [](std::string_view cell) {
    return parse_number<std::int64_t>(cell).has_value();
  };
  if (is_year(first.cell(chosen))) return !any_other(is_year);
  return sample.width > 1 && counts_up && !any_other(is_whole);
}

void refuse_numeric_header(const File& file, const Sample& sample, std::size_t chosen) {
  const Row& row = sample.data().front();
  if (sample.header_is_given || sample.header() != nullptr || sample.data().size() == 1 ||
      !is_number(row.cell(chosen)) || !may_be_header(sample, chosen))
    return;
  file.refuse_line(row.line,
                   fmt::format("{} could be a name or a value; give --header {} or --header none",
                               excerpt(row.cell(chosen)), row.line));
}

}  // namespace

Columns choose_columns(const File& file, Sample& sample, const InputFile& input) {
  const std::string& wanted = input.column;
  const auto number = parse_number<std::size_t>(wanted).value_or(0);
  const Row* header = sample.header();
  const auto width = std::max(sample.width, header != nullptr ? header->cells.size() : 0);
  auto numeric = numeric_columns(sample, input.keeps_shape ? width : sample.width);
  if (!wanted.empty() && (number < 1 || number > width)) {
    if (const auto named = find_name(file, sample, wanted)) return *named;
    file.refuse(fmt::format("has no column {}; give --column one of {}", excerpt(wanted),
                            list_columns(sample, numeric)));
  }
  if (!wanted.empty()) numeric = {number - 1};
  if (numeric.size() > 1 && !input.keeps_shape) {
    file.refuse(fmt::format("has {} columns of numbers; give --column one of {}", numeric.size(),
                            list_columns(sample, numeric)));
  }
  // pandas and R label the rows in a first column that has no name.
  if (numeric.size() > 1 && numeric[0] == 0 && header != nullptr && header->cell(0).empty())
    numeric.erase(numeric.begin());
  refuse_numeric_header(file, sample, numeric.at(numeric.size() - 1));
  return {numeric};
}

}  // namespace rb
