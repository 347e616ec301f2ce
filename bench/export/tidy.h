// Makes assembled source read as if it had been written for its one case.
#pragma once

#include <string>

namespace rb {

// Replaces each macro that only renames something, such as GLOBAL or local_id(), by what it means.
std::string without_aliases(const std::string& source);

// Leaves out the macros, types and functions that nothing uses, and the comments of what is gone.
std::string without_unused(const std::string& source);

}  // namespace rb
