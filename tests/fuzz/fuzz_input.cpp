// Any bytes must be either refused in one line or readable to the end. The first byte chooses
// --type, and the second --column, --axis and whether NaN is skipped.

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "core/names.h"
#include "inputs/input_file.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size < 2) return 0;
  static const int descriptor = memfd_create("input", 0);
  if (ftruncate(descriptor, 0) != 0 || pwrite(descriptor, data + 2, size - 2, 0) < 0) std::abort();

  constexpr std::array kColumns = {"", "1", "2", "a", "2024"};
  rb::InputFile file{.path = "/proc/self/fd/" + std::to_string(descriptor),
                     .column = kColumns.at(data[1] % kColumns.size()),
                     .op = (data[1] & 0x40) != 0 ? rb::Op::nansum : rb::Op::sum,
                     .keeps_shape = (data[1] & 0x80) != 0};
  if (data[0] % 16 < rb::kTypes.size()) file.type = rb::kTypes.at(data[0] % 16).id;

  rb::SourcePtr source;
  try {
    source = rb::open_input(file);
  } catch (const rb::UsageError& error) {
    if (std::strchr(error.what(), '\n') != nullptr) std::abort();
    return 0;
  }
  for (std::uint64_t first = 0; first < source->size(); first += 7) {
    const auto count = std::min<std::uint64_t>(7, source->size() - first);
    std::vector<std::byte> piece(count * rb::info(source->type()).bytes);
    source->read(first, piece);
  }
  return 0;
}
