#pragma once

#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

namespace rb {

inline constexpr std::size_t kConsoleWidth = 100;

enum class Style { plain, bold, good, warning, bad, faint };

// All text is made printable on its way out. Colour is for terminals, unless NO_COLOR is set.
std::string styled(std::string_view text, Style style, std::FILE* stream = stdout);

void print_line(std::string_view text, Style style = Style::plain);
void print_line(std::FILE* stream, std::string_view text);
// After a blank line.
void print_heading(std::string_view text);
// `text` broken to the console's width, and at its own line ends, under its start. An indented
// line is a command or source text, and stays whole.
void print_wrapped(const std::string& lead, const std::string& text, Style style = Style::plain);

// While it lives, what would be printed goes into `text`.
struct Transcript {
  Transcript();
  Transcript(const Transcript&) = delete;
  Transcript& operator=(const Transcript&) = delete;
  ~Transcript();

  std::string text;
};

void print_warning(std::string_view text);
void print_error(std::string_view text);

struct Cell {
  std::string text;
  Style style = Style::plain;
};
using TableRow = std::vector<Cell>;

// `alignment` has '<' or '>' for each column. The first column is cut to make the table fit, and a
// column with nothing under its heading is left out.
void print_table(const std::vector<TableRow>& rows, std::string_view alignment);
// Were nothing cut.
std::size_t table_width(const std::vector<TableRow>& rows);

}  // namespace rb
