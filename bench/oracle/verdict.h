#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "core/problem.h"
#include "core/strategy.h"
#include "inputs/source.h"
#include "oracle/oracle.h"

namespace rb {

// In rising order of gravity.
enum class Status { ok, inaccurate, skipped, wrong, error };

inline constexpr std::array<std::string_view, 5> kStatusNames = {"ok", "inaccurate", "skipped",
                                                                 "wrong", "error"};

constexpr std::string_view name_of(Status status) {
  return kStatusNames.at(static_cast<std::size_t>(status));
}

inline constexpr double kDefaultTolerance = 1000;

struct Verdict {
  Status status = Status::ok;  // ok, inaccurate or wrong
  std::string reason;          // unless ok, a sentence without a full stop
  std::optional<double> ulp_error;
  std::optional<double> relative_error;
};

// Judges an answer on real data. `x` is read only to tell whether another index is a tie.
Verdict judge(const Problem& problem, const Source& x, const Expected& expected, Value got,
              const Rules& rules, double tolerance = kDefaultTolerance);

// Whether an answer on a pattern is right. Rounding cannot excuse a difference there, but for the
// 4 ULP of a norm's square root.
bool matches_pattern(const Problem& problem, Value expected, Value got);

}  // namespace rb
