#include "inputs/sample.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "core/text.h"
#include "inputs/decimal.h"

namespace rb {
namespace {

constexpr std::size_t kSampleRows = 1000;

// "1,5" and "1 000" are one number or two. A header, --column, --decimal or --axis can settle it.
bool is_two_columns(const File& file, const Sample& divided, const InputFile& input) {
  const bool one_name = divided.start > 0 && divided.rows[divided.start - 1].cells.size() == 1;
  const auto number = parse_number<std::size_t>(input.column);
  if (one_name) return number.value_or(1) > 1;
  if (divided.header() != nullptr || number) return true;
  if (input.layout.decimal) return false;
  if (input.keeps_shape) return true;
  const Row& row = divided.data().front();
  file.refuse_line(row.line, fmt::format("{} could be one number or several; give --column N for "
                                         "several, or --decimal point or --decimal comma for one",
                                         excerpt(fmt::to_string(fmt::join(
                                             row.cells, std::string(1, divided.delimiter))))));
}

bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

// What stands before and after a cell's digits, if those make a number.
std::string adornment_of(std::string_view cell) {
  const auto first = cell.find_first_of("0123456789");
  const auto end = cell.find_last_of("0123456789") + 1;
  if (end == 0 || cell.starts_with('#') || !is_number(cell.substr(first, end - first))) return "";
  return std::string(trim(cell.substr(0, first))).append(trim(cell.substr(end)));
}

}  // namespace

bool is_missing(std::string_view cell) {
  constexpr auto kWords =
      std::to_array<std::string_view>({"", "na", "n/a", "#n/a", "<na>", "null", "none"});
  return cell.size() <= 4 && std::ranges::count(kWords, lower(cell)) > 0;
}

bool is_meant_as_value(std::string_view cell) {
  if (cell.empty()) return false;
  if (is_number(cell) || is_missing(cell) || cell == "?" || cell == "-") return true;
  if (cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?'))) return true;
  const auto digit = cell.find_first_of("0123456789");
  if (digit > 3 || std::ranges::any_of(cell.substr(0, digit), is_letter)) return false;
  const bool is_date = cell.find_first_of("-/:", digit) != std::string_view::npos;
  return !is_date && std::ranges::count_if(cell, is_letter) <= 2;
}

bool has_value(const Row& row) { return std::ranges::any_of(row.cells, is_meant_as_value); }

std::string not_a_number(std::string_view cell) {
  const std::string extra = adornment_of(cell);
  return excerpt(cell) + " is not a number" +
         (extra.empty() ? "" : ", because of its " + excerpt(extra));
}

bool is_adorned_number(std::string_view cell) {
  return !is_number(cell) && !adornment_of(cell).empty() && !is_letter(cell.front());
}

Sample::Sample(const File& file, char delimiter, const TextLayout& layout)
    : delimiter(delimiter), header_is_given(layout.header.has_value()) {
  RowReader reader(file, delimiter, layout);
  std::map<std::size_t, std::size_t> rows_of_width;
  for (Row row; rows.size() < kSampleRows && reader.next(row);) {
    if (row.line == layout.header) {
      rows.push_back(row);
      start = 1;
      continue;
    }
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
  if (layout.header > 0 && start == 0)
    file.refuse_line(*layout.header,
                     "there is nothing there; give --header the line that names the columns");
  if (header_is_given) return;

  // Narrower rows with numbers are titles ("Samples: 100") only above the first full row.
  const auto is_full = [&](const Row& row) { return row.cells.size() >= width; };
  start = std::find_if(std::ranges::find_if(rows, is_full), rows.end(), has_value) - rows.begin();
  while (start > 0 && has_value(rows[start - 1])) --start;

  // R writes each row's name in quotation marks, in a first column that its header leaves out.
  if (start == 0 || data().empty() || !data().front().starts_in_quotes) return;
  Row& names = rows[start - 1];
  if (names.starts_in_quotes && !names.ends_in_delimiter && names.cells.size() + 1 == width)
    names.cells.emplace(names.cells.begin());
}

const Row* Sample::header() const {
  if (header_is_given) return start == 0 ? nullptr : rows.data();
  if (start == 0) return comment.cells.size() == width ? &comment : nullptr;
  const auto names = rows[start - 1].cells.size();
  return names == width || (names > 1 && delimiter != kBlanks) ? &rows[start - 1] : nullptr;
}

std::size_t Sample::values_in(std::size_t column) const {
  return std::ranges::count_if(data(),
                               [&](const Row& row) { return is_meant_as_value(row.cell(column)); });
}

bool Sample::is_all_numbers() const {
  return std::ranges::all_of(
      data(), [](const Row& row) { return std::ranges::all_of(row.cells, is_number); });
}

Sample best_sample(const File& file, const InputFile& input) {
  const TextLayout& layout = input.layout;
  Sample best(file, kUndivided, layout);
  const auto first = best.rows.empty() ? "" : lower(best.rows.front().cell(0));
  if (first.size() == 5 && first.starts_with("sep="))
    return {file, first.back(), layout};  // Excel's hint
  for (const char delimiter : kDelimiters) {
    Sample sample(file, delimiter, layout);
    const auto wins_tie = [&] {
      if (best.delimiter != kUndivided) return sample.is_all_numbers() && !best.is_all_numbers();
      return delimiter == '\t' || (sample.width == 1 && delimiter != kBlanks) ||
             is_two_columns(file, sample, input);
    };
    if (sample.fitting > best.fitting ||
        (sample.fitting == best.fitting && best.fitting > 0 && wins_tie())) {
      best = std::move(sample);
    }
  }
  return best;
}

}  // namespace rb
