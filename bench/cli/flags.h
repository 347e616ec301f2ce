#pragma once

#include <string>
#include <vector>

#include "cli/options.h"

namespace rb {

// Fills in `options` from the words after the program's name, of which a command's name is the
// first. False if they asked for the help or the version, which it has printed. Throws UsageError.
bool read_flags(std::vector<std::string> words, Options& options);

}  // namespace rb
