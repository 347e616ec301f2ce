// print_input FILE [TYPE [COLUMN]] prints an input's element type and its bytes in hexadecimal.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "core/names.h"
#include "inputs/input_file.h"

int main(int argc, char** argv) try {
  std::vector<std::string> arguments(argv + 1, argv + argc);
  arguments.resize(3);
  rb::InputFile file{.path = arguments[0], .column = arguments[2]};
  for (const auto& type : rb::kTypes) {
    if (type.name == arguments[1]) file.type = type.id;
  }
  const auto source = rb::open_input(file);
  const auto& type = rb::info(source->type());
  fmt::print("{} ", type.name);
  constexpr std::uint64_t kPiece = 1000;  // cuts across the rows of any shape
  for (std::uint64_t first = 0; first < source->size(); first += kPiece) {
    std::vector<unsigned char> piece(std::min(kPiece, source->size() - first) * type.bytes);
    source->read(first, std::as_writable_bytes(std::span(piece)));
    fmt::print("{:02x}", fmt::join(piece, ""));
  }
  fmt::print("\n");
} catch (const rb::UsageError& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
