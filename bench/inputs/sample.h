#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "inputs/input_file.h"
#include "inputs/rows.h"

namespace rb {

// Empty, or a word for that: "NA", "N/A", "null".
bool is_missing(std::string_view cell);
// A number, or a stand-in or a botched one ("N/A", "1.2.3", "12 kg"). To take such a cell for a
// title would lose a row in silence.
bool is_meant_as_value(std::string_view cell);
bool has_value(const Row& row);

// That a cell is not a number, with whatever alone keeps it from being one, such as a '$'.
std::string not_a_number(std::string_view cell);
// A cell that would be a number but for such a sign or unit.
bool is_adorned_number(std::string_view cell);

// The first rows of a file, as one delimiter divides them.
struct Sample {
  Sample(const File& file, char delimiter, const TextLayout& layout);

  [[nodiscard]] std::span<const Row> data() const { return std::span(rows).subspan(start); }
  // The row that names the columns, if there is one.
  [[nodiscard]] const Row* header() const;
  [[nodiscard]] std::size_t values_in(std::size_t column) const;
  [[nodiscard]] bool is_all_numbers() const;

  char delimiter;
  std::vector<Row> rows;
  Row comment;                   // the last one above the data: numpy.savetxt puts its header there
  std::size_t fitting = 0;       // rows that the delimiter divides, and that hold a number
  std::size_t width = 0;         // the commonest count of cells in a row with a number
  std::size_t start = 0;         // the first row of data
  bool header_is_given = false;  // by --header, so that `start` stays
};

inline constexpr std::array kDelimiters = {'\t', ';', '|', ',', kBlanks};

// By the delimiter that fits the file best.
Sample best_sample(const File& file, const InputFile& input);

struct Columns {
  std::vector<std::size_t> indices;
  const Row* names = nullptr;  // the row in which a name was found
};

// The column that the input names or numbers. Failing that, the only one of numbers or, if it keeps
// its shape, all of them. A name may show that the data starts further down, and then moves the
// sample's start.
Columns choose_columns(const File& file, Sample& sample, const InputFile& input);

}  // namespace rb
