#include "inputs/input_file.h"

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

}  // namespace

SourcePtr open_input(const InputFile& input) {
  const FilePtr file = File::open(input.path);
  const bool is_npy = file->text(0, kNpyMagic.size()) == kNpyMagic;
  const bool is_raw = lower(input.path).ends_with(".bin") || lower(input.path).ends_with(".raw");
  if (!is_npy && !is_raw) {
    refuse_unless_text(*file);
    return text_source(*file, input.type.value_or(Type::f32), input.column);
  }
  if (!input.column.empty()) {
    file->refuse("--column is for text files; pick elements with --stride and --offset");
  }
  if (is_npy) {
    const auto layout = read_npy_header(*file);
    return array_source(file, layout, input.type.value_or(layout.encoding->type));
  }
  if (!input.type)
    file->refuse("a raw file does not say what it holds; add --type, as in --type f32");
  return raw_source(file, *input.type);
}

std::string path_for_worker(const std::string& path) {
  const FilePtr file = File::open(path);
  if (!std::filesystem::is_fifo(path)) return path;
  return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(file->descriptor());
}

}  // namespace rb
