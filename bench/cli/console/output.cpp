#include "cli/console/output.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <span>
#include <utility>

#include "core/machine.h"
#include "core/text.h"

namespace rb {
namespace {

constexpr std::size_t kColumnGap = 2;
constexpr std::size_t kNarrowestLabel = 12;

Transcript* transcript = nullptr;

// Not fmt::print, which throws when a pipe has closed; the result file must still be written.
void put(std::FILE* stream, const std::string& line) {
  if (transcript != nullptr) {
    transcript->text += line + '\n';
    return;
  }
  std::fputs((line + '\n').c_str(), stream);
  std::fflush(stream);
}

// The middle goes, since labels differ at their ends.
std::string shortened(const std::string& text, std::size_t width) {
  if (text.size() <= width) return text;
  const std::size_t head = (width - 2) / 3;
  return text.substr(0, head) + ".." + text.substr(text.size() - (width - 2 - head));
}

std::vector<std::size_t> column_widths(const std::vector<TableRow>& rows, std::size_t columns) {
  std::vector<std::size_t> widths(columns);
  for (const TableRow& row : std::span(rows).subspan(1)) {
    for (std::size_t k = 0; k < row.size(); ++k)
      widths[k] = std::max(widths[k], row[k].text.size());
  }
  for (std::size_t k = 0; k < columns; ++k) {
    if (widths[k] > 0) widths[k] = std::max(widths[k], rows[0][k].text.size()) + kColumnGap;
  }
  return widths;
}

}  // namespace

Transcript::Transcript() { transcript = this; }
Transcript::~Transcript() { transcript = nullptr; }

std::string styled(std::string_view text, Style style, std::FILE* stream) {
  constexpr std::array kCodes = {0, 1, 32, 33, 31, 2};
  if (style == Style::plain || transcript != nullptr || isatty(fileno(stream)) == 0 ||
      environment("NO_COLOR") || environment("TERM") == "dumb") {
    return printable(text);
  }
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes.at(static_cast<std::size_t>(style)),
                     printable(text));
}

void print_line(std::string_view text, Style style) { put(stdout, styled(text, style)); }
void print_line(std::FILE* stream, std::string_view text) { put(stream, printable(text)); }
void print_heading(std::string_view text) { put(stdout, '\n' + styled(text, Style::bold)); }

void print_wrapped(const std::string& lead, const std::string& text, Style style) {
  const std::string indent(std::min(lead.size(), kConsoleWidth / 4), ' ');
  std::string line = lead;
  for (const auto& paragraph : split(text, '\n')) {
    bool fresh = true;
    const bool is_verbatim = paragraph.starts_with("  ");
    for (const auto& word : split(paragraph, ' ')) {
      if (!is_verbatim && line.size() > indent.size() &&
          line.size() + 1 + word.size() > kConsoleWidth) {
        print_line(std::exchange(line, indent), style);
        fresh = true;
      }
      line += std::exchange(fresh, false) ? word : ' ' + word;
    }
    print_line(std::exchange(line, indent), style);
  }
}

void print_warning(std::string_view text) {
  put(stderr, styled("warning: ", Style::warning, stderr) + printable(text));
}

void print_error(std::string_view text) {
  put(stderr, styled("reducebench: ", Style::bad, stderr) + printable(text));
}

std::size_t table_width(const std::vector<TableRow>& rows) {
  const auto widths = column_widths(rows, rows[0].size());
  return std::accumulate(widths.begin(), widths.end(), std::size_t{0});
}

void print_table(const std::vector<TableRow>& rows, std::string_view alignment) {
  auto widths = column_widths(rows, alignment.size());
  const std::size_t others = std::accumulate(widths.begin() + 1, widths.end(), std::size_t{0});
  widths[0] =
      std::min(widths[0], kConsoleWidth - std::min(others, kConsoleWidth - kNarrowestLabel));
  for (const TableRow& row : rows) {
    std::string line;
    for (std::size_t k = 0; k < row.size(); ++k) {
      if (widths[k] == 0) continue;
      const std::string text = shortened(row[k].text, widths[k] - kColumnGap);
      const std::string padding(widths[k] - kColumnGap - text.size(), ' ');
      const std::string cell = styled(text, &row == rows.data() ? Style::faint : row[k].style);
      line +=
          std::string(kColumnGap, ' ') + (alignment[k] == '<' ? cell + padding : padding + cell);
    }
    put(stdout, line.substr(0, line.find_last_not_of(' ') + 1));
  }
}

}  // namespace rb
