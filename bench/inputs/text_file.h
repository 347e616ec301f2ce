#pragma once

#include <string>

#include "inputs/file.h"
#include "inputs/source.h"

namespace rb {

// One column of a text file. It is parsed once, here; a long one is kept in a temporary file.
SourcePtr text_source(const File& file, Type type, const std::string& column);

}  // namespace rb
