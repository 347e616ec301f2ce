#pragma once

#include <cstdint>

#include "oracle/definition.h"
#include "oracle/pattern.h"

namespace rb {

// Both need n > 0. In the first, elements add up to the answer; in the second, one decides it.
Pattern total_pattern(const Problem& problem, std::uint64_t seed);
Pattern winner_pattern(const Problem& problem, std::uint64_t seed);

// The oracle's answer for these elements of one array.
Value answer_for(Op op, Type type, std::span<const std::byte> elements);

// Streams of a seed. The generators use those below.
inline constexpr std::uint64_t kPatternStream = 16;

}  // namespace rb
