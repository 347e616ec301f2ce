#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "cases/function.h"
#include "cases/selection.h"

namespace rb {

// --function and the flags that go with it, as the user typed them.
struct FunctionFlags {
  Words given;  // FILE.py:NAME
  std::string arrays;
  std::string python;
  // These are for `check`, which has no input to tell them by.
  std::optional<int> rank;
  bool segments = false;
  std::uint64_t ddof = 0;

  // The interpreter of the worker.
  [[nodiscard]] std::string interpreter() const;
  // Throws UsageError.
  [[nodiscard]] FunctionForm form(std::optional<int> axis) const;
};

// Each gets a name that is not `taken`. `callers` names the one that rb.bench was given, if any.
// Throws UsageError.
PythonFunctions read_functions(const FunctionFlags& flags, const std::string& callers, Words taken);

}  // namespace rb
