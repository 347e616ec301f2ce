#include "inputs/write_npy.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <system_error>

#include "inputs/array_file.h"
#include "inputs/atomic_file.h"

namespace rb {

void write_npy(const std::string& path, Type type, const std::vector<std::uint64_t>& shape,
               std::span<const std::byte> elements) {
  constexpr std::size_t kPreamble = kNpyMagic.size() + 4;  // with the version and a length
  constexpr std::size_t kAlignment = 64;
  std::string header =
      fmt::format("{{'descr': '<{}', 'fortran_order': False, 'shape': ({}{})}}",
                  encoding_of(type).code, fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  header.append(kAlignment - 1 - (kPreamble + header.size()) % kAlignment, ' ').push_back('\n');

  header =
      fmt::format("{}{}{}{}{}{}", kNpyMagic, '\1', '\0', static_cast<char>(header.size() & 0xff),
                  static_cast<char>(header.size() >> 8), header);
  try {
    AtomicFile(path).replace(header,
                             {reinterpret_cast<const char*>(elements.data()), elements.size()});
  } catch (const std::system_error& fault) {
    throw UsageError(fault.what());
  }
}

}  // namespace rb
