#include "inputs/input_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <string_view>
#include <utility>

#include "core/text.h"
#include "inputs/array_file.h"
#include "inputs/encoding.h"
#include "inputs/file.h"
#include "inputs/table.h"

namespace rb {
namespace {

constexpr auto kForeignFormats = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"PK\x03\x04", "is a zip archive, such as .npz or .xlsx; save one array as .npy or CSV"},
    {"\xd0\xcf\x11\xe0", "is an Excel workbook; save the sheet as CSV"},
    {"\x1f\x8b", "is compressed; unpack it with gunzip"},
    {"\x89HDF", "is an HDF5 file; save one array as .npy"},
});

void refuse_unless_text(const File& file) {
  const auto start = file.text(0, 4);
  for (const auto& [magic, problem] : kForeignFormats) {
    if (start.starts_with(magic)) file.refuse(problem);
  }
  if (lower(file.path()).ends_with(".npy")) {
    file.refuse("does not start as a .npy file does; save the array with numpy.save");
  }
  if (text_encoding(file.text(0, kTellingBytes)) == TextEncoding::binary) {
    file.refuse("is neither .npy nor text; if it holds raw elements, name it .bin and add --type");
  }
}

SourcePtr npy_source(const FilePtr& file, const InputFile& input, Account& account) {
  const std::optional<Type> wanted = input.type;
  const ArrayLayout layout = read_npy_header(*file);
  const Encoding& stored = *layout.encoding;
  if (stored.code == "V2" && wanted != Type::bf16) {
    file->refuse(
        "has the dtype 'V2', which does not say what it holds; add --type bf16 if ml_dtypes saved "
        "it");
  }
  const Type type = wanted.value_or(stored.type);
  account.read = fmt::format("{} elements of dtype {}", layout.count, stored.code);
  if (layout.shape.size() > 1)
    account.read += fmt::format(" and shape {}{}", fmt::join(layout.shape, "x"),
                                input.keeps_shape ? "" : ", as one array");
  account.shape = layout.shape;
  account.fortran_order = layout.fortran_order;
  if (type != stored.type || info(type).bytes != stored.bytes)
    account.read += fmt::format(", converted to {}", info(type).name);
  if (is_integer(stored.type) && stored.bytes == 2 && info(type).bytes == 2) {
    account.doubts.push_back(fmt::format(
        "its 16-bit integers were converted to {0} as numbers; if they are the bits of {0} "
        "numbers, save them with a.tofile('bits.bin') and give that file with --type {0}",
        info(type).name));
  }
  return array_source(file, layout, type);
}

}  // namespace

SourcePtr open_input(const InputFile& input, Account& account) {
  const FilePtr file = File::open(input.path);
  const bool is_npy = file->text(0, kNpyMagic.size()) == kNpyMagic;
  const bool is_raw = lower(input.path).ends_with(".bin") || lower(input.path).ends_with(".raw");
  if (!is_npy && !is_raw) {
    refuse_unless_text(*file);
    return text_source(*file, input, account);
  }
  if (!input.column.empty()) {
    file->refuse("--column is for text files; pick elements with --stride and --offset");
  }
  if (input.layout != TextLayout())
    file->refuse("--header, --skip, --decimal and --hash-lines are for text files");
  if (is_npy) return npy_source(file, input, account);
  if (!input.type)
    file->refuse("a raw file does not say what it holds; add --type, as in --type f32");
  SourcePtr source = raw_source(file, *input.type);
  account.read = fmt::format("{} raw elements of {}", source->size(), info(*input.type).name);
  return source;
}

std::string path_for_worker(const std::string& path) {
  const FilePtr file = File::open(path);
  if (!std::filesystem::is_fifo(path)) return path;
  return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(file->descriptor());
}

}  // namespace rb
