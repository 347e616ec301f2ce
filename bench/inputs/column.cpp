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
      file.refuse_line(row.line,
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
    file.refuse_line(row.line,
                     fmt::format("{} could be a name or a value; remove the line if it is a header",
                                 excerpt(row.cell(chosen))));
  }
}

}  // namespace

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

}  // namespace rb
