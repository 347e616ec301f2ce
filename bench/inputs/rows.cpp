#include "inputs/rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/text.h"

namespace rb {
namespace {

constexpr std::size_t kReadBytes = 1 << 16;

// Trims also the no-break spaces, byte order marks and DOS end-of-file marks that tools leave.
std::string_view stripped(std::string_view text) {
  const auto is_plain = [](char c) { return c > ' ' && c < 0x7f; };
  for (auto before = std::string_view::npos; text.size() != before;) {
    if (!text.empty() && is_plain(text.front()) && is_plain(text.back())) break;
    before = text.size();
    text = trim(text);
    for (const std::string_view blank : {"\u00a0", "\ufeff", "\u200b", "\x1a"}) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

// A spreadsheet writes its errors with the comment sign: #N/A, #DIV/0!, #NAME?.
bool starts_comment(std::string_view line) {
  if (!line.starts_with('#') || line.starts_with("#N/A")) return false;
  const auto end = line.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ/0", 1);
  return end < 4 || end == std::string_view::npos || (line[end] != '!' && line[end] != '?');
}

}  // namespace

RowReader::RowReader(const File& file, char delimiter, TextLayout layout)
    : file_(file),
      delimiter_(delimiter),
      layout_(std::move(layout)),
      encoding_(text_encoding(file.text(0, kTellingBytes))) {}

bool RowReader::refill() {
  buffer_ = file_.text(position_, kReadBytes);
  position_ += buffer_.size();
  buffer_ = to_utf8(std::move(buffer_), encoding_);
  used_ = 0;
  return !buffer_.empty();
}

bool RowReader::next_line() {
  line_.clear();
  ++line_number_;
  while (used_ < buffer_.size() || refill()) {
    if (std::exchange(after_return_, false) && buffer_[used_] == '\n') ++used_;
    const auto rest = std::string_view(buffer_).substr(used_);
    const auto* end = std::ranges::find_if(rest, [](char c) { return c == '\n' || c == '\r'; });
    line_.append(rest.begin(), end);
    used_ += end - rest.begin();
    if (line_.size() > kLongestLine) {
      file_.refuse(fmt::format("line {} is longer than {}; write one number to a line, or use .npy",
                               line_number_, format_bytes(kLongestLine)));
    }
    if (end != rest.end()) {
      after_return_ = buffer_[used_++] == '\r';
      return true;
    }
  }
  return !line_.empty();
}

// `rest` starts inside the quotation marks, which may enclose line breaks, and ends up past them.
std::string RowReader::quoted_cell(std::string_view& rest, Row& row) {
  std::string cell;
  while (true) {
    const auto quote = rest.find('"');
    cell += rest.substr(0, quote);
    if (quote != std::string_view::npos) {
      rest.remove_prefix(quote + 1);
      if (!rest.starts_with('"')) return cell;
      cell += '"';
      rest.remove_prefix(1);
    } else if (!row.is_comment && cell.size() < kLongestLine && next_line()) {
      cell += ' ';
      rest = line_;
    } else {
      row.is_unfinished = !row.is_comment;
      rest = {};
      return cell;
    }
  }
}

void RowReader::split(Row& row) {
  std::string_view rest = line_;
  if (rest.starts_with("\ufeff")) rest.remove_prefix(3);
  row.is_comment = !layout_.hash_lines_are_data.value_or(false) && starts_comment(stripped(rest));
  row.starts_in_quotes = rest.starts_with('"');
  if (row.is_comment) rest = stripped(rest).substr(1);
  const std::string_view ends = delimiter_ == kBlanks ? " \t" : std::string_view(&delimiter_, 1);
  while (!rest.empty() && row.cells.size() <= kLongestLine) {
    while (rest.starts_with(' ') || (rest.starts_with('\t') && delimiter_ != '\t')) {
      rest.remove_prefix(1);
    }
    std::string cell;
    if (rest.starts_with('"')) {
      rest.remove_prefix(1);
      cell = quoted_cell(rest, row);
    }
    const auto end =
        std::min(ends.size() == 1 ? rest.find(delimiter_) : rest.find_first_of(ends), rest.size());
    row.cells.emplace_back(
        stripped(cell.empty() ? rest.substr(0, end) : cell.append(rest, 0, end)));
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  row.ends_in_delimiter = line_.ends_with(delimiter_);
  row.is_unfinished |= !rest.empty();
  while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
}

bool RowReader::next(Row& row) {
  row.cells.clear();
  row.is_unfinished = false;
  while (row.cells.empty() && !row.is_unfinished && next_line()) {
    row.line = line_number_;
    const bool skipped = layout_.skips(row.line);
    if (!skipped) split(row);
    row.last_line = line_number_;
    if (row.cells.empty() && on_no_row) on_no_row(row.line, !skipped || stripped(line_).empty());
  }
  return !row.cells.empty() || row.is_unfinished;
}

}  // namespace rb
