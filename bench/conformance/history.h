#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace rb {

// One atomic call: the old value that it returned, and what it must therefore have left.
struct Step {
  std::uint64_t found;
  std::uint64_t left;
};

// A value that the cell held `written` times, but that was taken from it `taken` times.
struct Mismatch {
  std::uint64_t value;
  std::uint64_t written;
  std::uint64_t taken;
};

// Empty if the steps, in some order, lead from `first` to `last` one at a time. That is all that
// atomicity promises, and it holds whatever order the device chose.
std::optional<Mismatch> find_break(std::uint64_t first, std::vector<Step> steps,
                                   std::uint64_t last);

}  // namespace rb
