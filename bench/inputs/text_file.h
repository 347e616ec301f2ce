#pragma once

#include <string>

#include "inputs/source.h"
#include "inputs/file.h"

namespace rb {

// One column of a text file. It is parsed once, here; a long one is kept in a temporary file.
SourcePtr text_source(const File& file, Type type, const std::string& column);

}  // namespace rb
