#pragma once

#include <optional>
#include <string>

#include "core/operator.h"
#include "inputs/source.h"
#include "inputs/text_layout.h"

namespace rb {

struct InputFile {
  std::string path;
  std::optional<Type> type;  // convert to this, rounding once; otherwise the file's own
  std::string column;        // of a text file: a name or a number from 1
  TextLayout layout;
  Type text_type = Type::f32;  // a text file's own
  Op op = Op::sum;             // for one that skips NaN, an empty or NA cell is NaN
  bool keeps_shape = false;    // with no `column`, a table gives every column of numbers
};

// Opens a .npy, raw or text file. Anything wrong with it, or with a value's fit in the type, is
// thrown here as a UsageError, before a device does any work.
SourcePtr open_input(const InputFile& file, Account& account);
inline SourcePtr open_input(const InputFile& file) {
  Account unread;
  return open_input(file, unread);
}

// The path under which a worker finds the same bytes. For a pipe, that is this process's copy.
std::string path_for_worker(const std::string& path);

}  // namespace rb
