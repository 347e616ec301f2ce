#include "data/input_file.h"

#include "data/array_file.h"
#include "data/file.h"
#include "data/npy.h"

namespace rb {

SourcePtr open_input(const InputFile& input) {
  const FilePtr file = File::open(input.path);
  if (file->text(0, kNpyMagic.size()) == kNpyMagic) {
    const auto layout = read_npy_header(*file);
    return array_source(file, layout, input.type.value_or(layout.encoding->type));
  }
  if (!input.path.ends_with(".bin")) file->refuse("is not a .npy or .bin file");
  if (!input.type) file->refuse("a raw file does not say what it holds; add --type");
  return raw_source(file, *input.type);
}

}  // namespace rb
