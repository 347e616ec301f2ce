#pragma once

#include <array>
#include <string_view>

namespace rb {

// Why a reduction did not run, or did not give the right answer: a result file's `reason_code`.
enum class Reason {
  none,
  unsupported,
  not_built,
  memory,
  budget,
  timeout,
  crash,
  build,
  driver,
  pattern,
  mismatch,
  tolerance,
  usage  // ends the run, and so is never stored
};

constexpr std::string_view name_of(Reason reason) {
  constexpr std::array kNames = {"",         "unsupported", "not_built", "memory", "budget",
                                 "timeout",  "crash",       "build",     "driver", "pattern",
                                 "mismatch", "tolerance",   "usage"};
  static_assert(kNames.size() == static_cast<std::size_t>(Reason::usage) + 1);
  return kNames.at(static_cast<std::size_t>(reason));
}

}  // namespace rb
