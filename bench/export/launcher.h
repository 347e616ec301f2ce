#pragma once

#include <string>
#include <vector>

#include "cases/record.h"
#include "jit/launch_plan.h"

namespace rb {

// The parts of an exported program that depend on its strategy.
struct Launcher {
  std::string kernel;
  std::string host_operator;      // as C++; empty unless the host folds partials
  std::vector<std::string> body;  // the lines of reduce()
  bool has_local_argument = false;
  bool needs_c11 = false;  // its fence is not in OpenCL C 1.2
};

// `strategy` is one with kernel text, ours or the user's, and `record` a case of it that ran.
Launcher launcher_of(const Strategy& strategy, const Record& record, const DeviceInfo& device);

// It finds includes among the files under kernels/, and passes over their directives.
inline Preprocessor embedded_preprocessor() {
  return {embedded_file, [](std::string_view) {}};
}

// Replaces each macro that only renames something, such as GLOBAL or local_id(), by what it means.
std::string without_aliases(const std::string& source);

// Leaves out the macros, types and functions that nothing uses, and the comments of what is gone.
std::string without_unused(const std::string& source);

}  // namespace rb
