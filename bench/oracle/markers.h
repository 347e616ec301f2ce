// A mean, a variance or a logsumexp may be rounded at every element and still be right. So their
// patterns are a background that adds nothing, with few enough markers in it that all the rounding
// stays far below what the loss of one marker does. Sums that are returned in a narrow type get
// such patterns too, with few enough markers that every total is exact in it.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/value.h"
#include "inputs/computed.h"
#include "inputs/random.h"
#include "oracle/definition.h"
#include "oracle/narrow_type.h"

namespace rb {

// An output has at most 2 to this power of markers.
inline int marker_bits(Op op, NarrowType narrow) {
  constexpr int kLeast = 3;
  constexpr int kMost = 8;
  if (!narrow) return kMost;
  const Definition& meaning = definition(op);
  const bool is_plain_sum = meaning.answer == Answer::total && meaning.of != Of::square;
  // A sum needs room for its largest term. The others must show one marker beside their rounding.
  const int spare = meaning.answer == Answer::logsumexp ? 7
                    : !is_plain_sum                     ? 4
                    : meaning.of == Of::product         ? 3
                                                        : 2;
  return std::clamp(format_of(*narrow).digits() - spare, kLeast, kMost);
}

// How far rounding can move a right answer.
struct Slack {
  double relative = 0;
  double absolute = 0;
  NarrowType and_ulp_of{};

  [[nodiscard]] double around(Value expected) const {
    const double number = expected.to_double();
    return relative * std::fabs(number) + absolute + (and_ulp_of ? ulp_in(*and_ulp_of, number) : 0);
  }
};

// Under half of the least that one marker does, and about four times what Welford's update loses in
// f32 when a long run of zeros follows a marker.
inline Slack marker_slack(Op op, NarrowType narrow) {
  const double slack = std::ldexp(0.25, -marker_bits(op, narrow));
  const Answer answer = definition(op).answer;
  if (answer == Answer::total) return {};
  if (answer == Answer::logsumexp) return {.absolute = slack / 2, .and_ulp_of = narrow};
  const bool is_root = answer == Answer::deviation || answer == Answer::root_of_total;
  return {.relative = is_root ? slack / 2 : slack, .and_ulp_of = narrow};
}

inline double marker_background(Op op) {
  return definition(op).answer == Answer::logsumexp ? -64 : 0;
}

// 3 or 4, by a random word that markers 2k and 2k + 1 share. For a variance those two are
// opposite, so that the background stays at the mean and a long sum has nothing small to lose.
// For a sum, one in four is negative.
inline double marker(const Definition& meaning, std::uint64_t ordinal, std::uint64_t word) {
  if (meaning.is_spread()) {
    return (3 + static_cast<int>(word & 1)) * (1 - 2 * static_cast<int>((word >> 1 ^ ordinal) & 1));
  }
  const int size = 3 + static_cast<int>(word >> (ordinal % 2) & 1);
  return meaning.answer == Answer::total && (word >> (2 + 2 * (ordinal % 2)) & 3) == 0 ? -size
                                                                                       : size;
}

// What a dot product multiplies element `index` by: 1 or 2.
inline double marker_weight(std::uint64_t index) { return 1 + static_cast<int>(mix(index) & 1); }

// Those as a second array. Null for any other operator.
inline SourcePtr marker_weights(Op op, Type type, std::uint64_t n) {
  if (definition(op).of != Of::product) return nullptr;
  return computed(type, n, by_index([](std::uint64_t i) { return marker_weight(i); }));
}

}  // namespace rb
