#pragma once

#include <string>

#include "core/names.h"
#include "inputs/input_file.h"

namespace rb {

inline std::string refusal(const InputFile& file) {
  try {
    open_input(file);
  } catch (const UsageError& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace rb
