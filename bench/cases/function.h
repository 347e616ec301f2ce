// Functions written in Python, as plain data that can cross a process boundary.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/problem.h"

namespace rb {

// A user's function, or a framework's own reductions.
struct PythonFunction {
  std::string name;     // as a strategy
  std::string arrays;   // the library whose arrays it takes; empty for the device's default
  std::string path{};   // of the user's file; empty for a framework, and for rb.bench's argument
  std::string entry{};  // its name in that file
  std::string flags{};  // that bring it into a command; it starts with a blank, or is empty
  bool is_framework = false;
};

using PythonFunctions = std::vector<PythonFunction>;

// The arrays that a function is called with, and what it is to make of them. A Problem has merged
// its dimensions, but a user's function is written for one rank, one axis and one ddof.
struct FunctionForm {
  std::vector<std::uint64_t> shape;
  std::optional<int> axis;  // from the front
  bool segments = false;
  std::uint64_t ddof = 0;

  // With as few dimensions as the problem allows.
  static FunctionForm simplest(const Problem& problem);
  // The same rank and axis, with the problem's extents. Empty if the two do not go together.
  [[nodiscard]] std::optional<FunctionForm> fitted_to(const Problem& problem) const;

  // Of the problems that fit it, when no extent is 1.
  [[nodiscard]] Form form() const;
  // Those that say this to `check`.
  [[nodiscard]] std::string flags() const;
};

}  // namespace rb
