
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "core/text.h"
#include "inputs/array_file.h"
#include "inputs/decimal.h"
#include "inputs/sample.h"
#include "inputs/table.h"

namespace rb {
namespace {

constexpr std::size_t kMostBytesHeld = 8 << 20;

// The lines that gave no element: how many, and the first few.
struct PassedOver {
  static constexpr std::size_t kListed = 3;

  void add(std::uint64_t line, std::string_view text) {
    if (count++ < kListed)
      listed.push_back(fmt::format("line {} ({})", line, text.empty() ? "empty" : excerpt(text)));
  }

  [[nodiscard]] std::string text() const {
    if (count == 0) return "no line passed over";
    return fmt::format("passed over {}{}", fmt::join(listed, ", "),
                       count > kListed ? fmt::format(" and {} more", count - kListed) : "");
  }

  std::vector<std::string> listed;
  std::uint64_t count = 0;
};

// "#1001,10" may be an order's number, or a row that was struck out.
void refuse_if_like_data(const File& file, const Table& table, const Row& comment,
                         std::string_view line) {
  const bool hash_is_a_cell = table.delimiter == kBlanks && trim(line).find_first_of(" \t") == 1;
  const std::size_t column = table.columns.back();
  if (column == 0 || comment.line <= table.header_line || hash_is_a_cell ||
      comment.cells.size() > table.most_cells || comment.cells.size() < table.fewest_cells ||
      !is_number(comment.cell(column)))
    return;
  file.refuse_line(
      comment.line,
      fmt::format("{} could be a comment or a row; give --hash-lines comments or --hash-lines data",
                  excerpt(line)));
}

// Whether a line that makes no row stands for a row of missing cells, should data follow it.
bool is_gap(const Table& table, std::uint64_t number, std::string_view line) {
  if (!table.gaps_are_nan || number < table.header_line) return false;
  return !trim(line).empty() || (table.most_cells == 1 && number > table.first_line);
}

// Calls `visit(row)` for each row of data while it returns true.
template <class Visit>
PassedOver for_each_row(const File& file, const Table& table, const TextLayout& layout,
                        Visit visit) {
  RowReader reader(file, table.delimiter, layout);
  PassedOver passed;
  // An empty line counts only between two rows of data, where it may stand for a missing number.
  std::optional<PassedOver> with_empties;
  std::uint64_t gaps = 0;
  const auto pass = [&](std::uint64_t line, bool is_empty) {
    if (is_empty && !layout.skips(line) && is_gap(table, line, reader.line())) {
      ++gaps;
      return;
    }
    if (is_empty && line < table.first_line) return;
    if (is_empty && !with_empties) with_empties = passed;
    if (with_empties) with_empties->add(line, is_empty ? "" : trim(reader.line()));
    if (!is_empty) passed.add(line, trim(reader.line()));
  };
  reader.on_no_row = pass;
  for (Row row; reader.next(row);) {
    if (row.is_unfinished)
      file.refuse_line(row.line, "a quotation mark is never closed; add the other");
    if (row.line == table.header_line) continue;
    if (row.is_comment && !layout.hash_lines_are_data.has_value())
      refuse_if_like_data(file, table, row, reader.line());
    if (row.is_comment || row.line < table.first_line) {
      pass(row.line, false);
      continue;
    }
    if (with_empties) passed = *std::exchange(with_empties, std::nullopt);
    for (; gaps > 0; --gaps) {
      Row gap{.line = row.line, .last_line = row.line, .ends_in_delimiter = true};
      visit(gap);
    }
    if (!visit(row)) break;
  }
  return passed;
}

// Calls `visit(column, cell)` for each cell of a row that is to be an element.
template <class Visit>
void for_each_cell(const Table& table, const Row& row, Visit visit) {
  const std::size_t count = table.is_one_row ? row.cells.size() : table.columns.size();
  for (std::size_t k = 0; k < count; ++k) {
    const std::size_t column = table.is_one_row ? k : table.columns[k];
    visit(column, row.cell(column));
  }
}

// The first cell that only one mark can read decides. Failing that, "1.234" has a decimal point,
// except among semicolons, which are the custom where it means a thousand and more.
char decimal_mark(const File& file, const Table& table, const TextLayout& layout) {
  if (layout.decimal) return *layout.decimal;
  char mark = 0;
  std::uint64_t doubtful_line = 0;
  std::string doubtful;
  for_each_row(file, table, layout, [&](const Row& row) {
    for_each_cell(table, row, [&](std::size_t /*column*/, std::string_view cell) {
      if (mark != 0 || cell.find_first_of(".,") == std::string::npos) return;
      const bool point = parse_decimal(cell, '.').has_value();
      if (point != parse_decimal(cell, ',').has_value()) {
        mark = point ? '.' : ',';
      } else if (point && doubtful.empty() &&
                 (table.delimiter == ';' || cell.find(',') != std::string::npos)) {
        doubtful = cell;
        doubtful_line = row.line;
      }
    });
    return mark == 0;
  });
  if (mark == 0 && !doubtful.empty()) {
    file.refuse_line(doubtful_line,
                     fmt::format("{} could have decimals or thousands; give --decimal point or "
                                 "--decimal comma, for the mark that decimals follow",
                                 excerpt(doubtful)));
  }
  return mark == 0 ? '.' : mark;
}

void refuse_gaps(const File& file, const Table& table, const Row& row, Op op) {
  const auto* nan_form = std::ranges::find(kOperators, op, &Operator::nan_form_of);
  const auto use_nan_form = [&] {
    return nan_form == kOperators.end()
               ? ""
               : fmt::format("give --op {} to leave out such cells, ", nan_form->name);
  };
  for_each_cell(table, row, [&](std::size_t column, std::string_view cell) {
    if (!is_missing(cell)) return;
    file.refuse_line(row.line,
                     fmt::format("{}; {}fill it in, with NaN if need be, or give --skip {}",
                                 cell.empty() ? fmt::format("column {} is empty", column + 1)
                                              : not_a_number(cell),
                                 use_nan_form(), row.line));
  });
}

void check_width(const File& file, const Table& table, const Row& row) {
  const bool ends_in_gaps = table.gaps_are_nan && row.ends_in_delimiter &&
                            (table.delimiter != kBlanks || row.cells.empty());
  // A footer is no row of missing cells.
  const std::size_t fewest =
      std::max<std::size_t>(table.fewest_cells, table.columns[0] > 0 ? 2 : 0);
  if (row.cells.size() > table.most_cells || (row.cells.size() < fewest && !ends_in_gaps)) {
    const bool blames_header = row.line == table.first_line && table.header_line > 0;
    file.refuse_line(row.line,
                     fmt::format("the table is {} wide but this row is {}; put quotation marks "
                                 "around a cell that holds the delimiter, or give --skip {}{}",
                                 table.most_cells, row.cells.size(),
                                 blames_header ? table.header_line : row.line,
                                 blames_header ? " if the header lacks a name" : ""));
  }
}

// The cell that labels a row as a total of others, if one does.
const std::string* total_label(const Row& row) {
  constexpr std::array<std::string_view, 5> kLabels = {"total", "totals", "grand total", "subtotal",
                                                       "sum"};
  const auto label = std::ranges::find_if(row.cells, [&](const std::string& cell) {
    return cell.find_first_of("GSTgst") == 0 &&
           std::ranges::count(kLabels, lower(cell.substr(0, cell.find(':')))) > 0;
  });
  return label == row.cells.end() ? nullptr : &*label;
}

std::string why_unreadable(std::string_view cell, char mark, Type type, std::uint64_t line) {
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
  return fmt::format("{}; correct it, choose another --column, or give --skip {}",
                     not_a_number(cell), line);
}

// "column 2 ('price')", or "columns 1, 2, 3"
std::string describe_columns(const Table& table) {
  constexpr std::size_t kListed = 8;
  const std::size_t count = table.columns.size();
  std::string text = count == 1 ? "column" : "columns";
  for (std::size_t k = 0; k < count; ++k) {
    if (k >= kListed && k + 1 < count) continue;
    text += k == 0 ? " " : k > kListed ? ", ..., " : ", ";
    text += std::to_string(table.columns[k] + 1);
    if (!table.names[k].empty()) text += " (" + excerpt(table.names[k]) + ")";
  }
  return text;
}

std::string describe(const Table& table, const Source& source, std::uint64_t last_line,
                     std::uint64_t gaps, const PassedOver& passed) {
  std::string text = fmt::format("{} number{} from ", source.size(), source.size() == 1 ? "" : "s");
  text += table.is_one_row ? fmt::format("line {}", last_line)
                           : fmt::format("{}, lines {} to {}", describe_columns(table),
                                         table.first_line, last_line);
  if (gaps > 0) text += fmt::format("; {} missing, and read as NaN", gaps);
  text += table.header_line > 0 ? fmt::format("; header on line {}; ", table.header_line)
                                : "; no header; ";
  text += passed.text();
  const TypeInfo& type = info(source.type());
  if (type.arithmetic != Type::f32) return text;
  return text + fmt::format(
                    ". The text was rounded to {}, and every answer is rounded to f32, which holds "
                    "about 7 digits; --type f64 holds 16",
                    type.name);
}

}  // namespace

SourcePtr text_source(const File& file, const InputFile& input, Account& account) {
  const Type type = input.type.value_or(input.text_type);
  const TextLayout& layout = input.layout;
  const Table table = find_table(file, input);
  const char mark = decimal_mark(file, table, layout);
  const bool every_row_is_data = layout.skip && layout.skip->empty();
  std::vector<std::byte> held;
  std::shared_ptr<File> spilled;
  Row last;
  std::uint64_t gaps = 0;
  const PassedOver passed = for_each_row(file, table, layout, [&](Row& row) {
    if (!table.gaps_are_nan) refuse_gaps(file, table, row, input.op);
    check_width(file, table, row);
    if (row.last_line > row.line && account.doubts.empty()) {
      account.doubts.push_back(fmt::format(
          "lines {} to {} were read as one row, because quotation marks enclose their line breaks",
          row.line, row.last_line));
    }
    if (const auto* label = total_label(last);
        label != nullptr && account.doubts.empty() && !every_row_is_data) {
      account.doubts.push_back(
          fmt::format("line {0} was counted, but {1} looks like a total of other rows; give --skip "
                      "{0} if it is",
                      last.line, excerpt(*label)));
    }
    for_each_cell(table, row, [&](std::size_t /*column*/, std::string_view cell) {
      auto decimal = parse_decimal(cell, mark);
      if (!decimal && is_missing(cell)) {
        decimal = Decimal{Decimal::Kind::nan};
        ++gaps;
      }
      held.resize(held.size() + info(type).bytes);
      if (!decimal || !store_decimal(*decimal, type, &held[held.size() - info(type).bytes])) {
        file.refuse_line(row.line, why_unreadable(cell, mark, type, row.line));
      }
    });
    if (held.size() >= kMostBytesHeld) {
      if (!spilled) spilled = File::temporary(file.path());
      spilled->append(held);
      held.clear();
    }
    std::swap(last, row);
    return true;
  });
  if (const auto* label = total_label(last); label != nullptr && !every_row_is_data) {
    file.refuse_line(
        last.line,
        fmt::format(
            "{} looks like a total of the rows above; give --skip {} if it is, or --skip none",
            excerpt(*label), last.line));
  }
  if (table.units_line > 0) {
    account.doubts.push_back(
        fmt::format("line {0} has no number in column {1}, and was passed over as a row of units; "
                    "give --skip {0} if that is right",
                    table.units_line, table.columns[0] + 1));
  }

  if (spilled) spilled->append(held);
  SourcePtr source = spilled ? raw_source(spilled, type) : source_from_bytes(type, std::move(held));
  account.read = describe(table, *source, last.last_line, gaps, passed);
  if (const std::size_t width = table.columns.size(); width > 1) {
    account.shape = {source->size() / width, width};
    account.names = table.names;
  }
  return source;
}

}  // namespace rb
