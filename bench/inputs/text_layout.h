#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace rb {

// What the user has said of a text file, each by a flag. The rest is worked out, or refused.
struct TextLayout {
  using Lines = std::pair<std::uint64_t, std::uint64_t>;  // the first and the last

  std::optional<std::uint64_t> header;     // its line, or 0 for none
  std::optional<std::vector<Lines>> skip;  // to pass over; empty to say that every row is data
  std::optional<char> decimal;             // '.' or ','
  std::optional<bool> hash_lines_are_data;

  [[nodiscard]] bool skips(std::uint64_t line) const {
    const auto holds = [&](const Lines& lines) {
      return line >= lines.first && line <= lines.second;
    };
    return line < header.value_or(0) || (skip && std::ranges::any_of(*skip, holds));
  }
  friend bool operator==(const TextLayout&, const TextLayout&) = default;
};

// What was made of an input file, for its user to see.
struct Account {
  std::string read;                  // "3 numbers from column 2 ..."
  std::vector<std::string> doubts;   // where the file may have meant something else
  std::vector<std::uint64_t> shape;  // of a .npy array or a whole table; otherwise empty
  std::vector<std::string> names;    // of a whole table's columns
  bool fortran_order = false;
};

}  // namespace rb
