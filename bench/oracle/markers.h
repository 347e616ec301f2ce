// A mean, a variance or a logsumexp may be rounded at every element and still be right. So their
// patterns are a background that adds nothing, with few enough markers in it that all the rounding
// stays far below what the loss of one marker does.
#pragma once

#include <cmath>
#include <cstdint>

#include "core/value.h"
#include "oracle/definition.h"

namespace rb {

inline constexpr int kMarkerBits = 8;
inline constexpr std::uint64_t kMostMarkers = 1 << kMarkerBits;

// How far rounding can move a right answer.
struct Slack {
  double relative = 0;
  double absolute = 0;

  [[nodiscard]] double around(Value expected) const {
    return relative * std::fabs(expected.to_double()) + absolute;
  }
};

// Under half of the least that one marker does, and about four times what Welford's update loses in
// f32 when a long run of zeros follows a marker.
inline Slack marker_slack(Op op) {
  constexpr double kSlack = 1.0 / (4 * kMostMarkers);
  const Answer answer = definition(op).answer;
  if (answer == Answer::logsumexp) return {.absolute = kSlack / 2};
  const bool is_root = answer == Answer::deviation || answer == Answer::root_of_total;
  return {.relative = is_root ? kSlack / 2 : kSlack};
}

inline double marker_background(Op op) {
  return definition(op).answer == Answer::logsumexp ? -64 : 0;
}

// 3 or 4, by a random word that markers 2k and 2k + 1 share. For a variance those two are
// opposite, so that the background stays at the mean and a long sum has nothing small to lose.
inline double marker(const Definition& meaning, std::uint64_t ordinal, std::uint64_t word) {
  if (!meaning.is_spread()) return 3 + static_cast<int>(word >> (ordinal % 2) & 1);
  return (3 + static_cast<int>(word & 1)) * (1 - 2 * static_cast<int>((word >> 1 ^ ordinal) & 1));
}

}  // namespace rb
