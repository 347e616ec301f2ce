#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/problem.h"
#include "core/strategy.h"
#include "core/value.h"
#include "inputs/source.h"
#include "oracle/narrow_type.h"
#include "oracle/oracle.h"

namespace rb {

// Outputs are filled with this word before each call. It is a NaN as f32 and, twice over, as f64.
inline constexpr std::uint32_t kPoisonWord = 0xfff5a5a5;
inline constexpr std::uint64_t kPoisonBits = std::uint64_t{kPoisonWord} << 32 | kPoisonWord;
inline constexpr Value kPoison{Type::u32, kPoisonWord};

inline bool is_poison(Value value) {
  return value.bits == (info(value.type).bytes == 4 ? kPoisonWord : kPoisonBits);
}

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

// Judges a whole array's answer on real data. `x` is read only to tell whether another index is a
// tie.
Verdict judge(const Problem& problem, const Source& x, const Expected& expected, Value got,
              const Rules& rules, double tolerance = kDefaultTolerance, NarrowType narrow = {});

}  // namespace rb
