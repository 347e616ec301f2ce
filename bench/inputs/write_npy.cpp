#include "inputs/write_npy.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "inputs/array_file.h"

namespace rb {

void write_npy(const std::string& path, Type type, const std::vector<std::uint64_t>& shape,
               std::span<const std::byte> elements) {
  constexpr std::size_t kPreamble = kNpyMagic.size() + 4;  // with the version and a length
  constexpr std::size_t kAlignment = 64;
  std::string header =
      fmt::format("{{'descr': '<{}', 'fortran_order': False, 'shape': ({}{})}}",
                  encoding_of(type).code, fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  header.append(kAlignment - 1 - (kPreamble + header.size()) % kAlignment, ' ').push_back('\n');

  std::ofstream file(path, std::ios::binary);
  file << kNpyMagic << '\1' << '\0' << static_cast<char>(header.size() & 0xff)
       << static_cast<char>(header.size() >> 8) << header;
  file.write(reinterpret_cast<const char*>(elements.data()), std::ssize(elements));
  file.close();
  if (!file) throw UsageError(fmt::format("cannot write {}: {}", path, std::strerror(errno)));
}

}  // namespace rb
