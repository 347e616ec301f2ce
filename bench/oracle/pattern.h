#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/problem.h"
#include "core/value.h"
#include "inputs/scalar.h"
#include "inputs/source.h"
#include "oracle/definition.h"
#include "oracle/narrow_type.h"

namespace rb {

// Elements that replace those of x from `index` on.
struct Plant {
  std::uint64_t index;
  SourcePtr elements;
};

bool is_within(Value got, Value expected, double slack);

struct Trial {
  std::string description;    // completes "on ...": "a winner planted last"
  std::vector<Plant> plants;  // they stay for the trials that follow
  Value expected;
  double slack = 0;  // how far rounding can move a right answer

  [[nodiscard]] bool accepts(Value got) const { return is_within(got, expected, slack); }
};

// An input whose answer is the same in any order, and in which a lost, repeated or misplaced
// element shows. It is uploaded once, and each trial changes a part of it.
struct Pattern {
  Sources sources;
  std::vector<Trial> trials;
  // Of the first pattern: this many trials run however little time there is.
  std::size_t essential = 0;
};

// Working out a pattern's answers takes as long as uploading it, so that waits until it is wanted.
using Patterns = std::vector<std::function<Pattern()>>;

// For a whole array. No trial depends on anything that `Rules` can waive: one set serves every
// strategy. With a `spacing`, a winner is also planted in every run of that many elements.
Patterns patterns_for(const Problem& problem, std::uint64_t seed, std::uint64_t spacing = 0,
                      NarrowType narrow = {});

// Fills `out` with elements that spoil the answer of any strategy that reads one.
void fill_with_poison(Op op, Type type, std::span<std::byte> out);

// These need n > 0. In the first, elements add up to the answer; in the second, one decides it; in
// the third, which is for sums of floats, one has bits that the whole numbers of the first lack.
// The fourth is for the statistics, and for sums that are returned in a narrow type.
Patterns total_patterns(const Problem& problem, std::uint64_t seed);
Pattern winner_pattern(const Problem& problem, std::uint64_t seed, std::uint64_t spacing,
                       NarrowType narrow);
Pattern mantissa_pattern(const Problem& problem, std::uint64_t seed);
Patterns marker_patterns(const Problem& problem, std::uint64_t seed, NarrowType narrow);

// The problem's n elements, for an integer type or for terms of both signs: whole numbers of which
// any `most_terms` add up exactly.
Sources whole_numbers(const Problem& problem, std::uint64_t most_terms, std::uint64_t seed);
// How far a right answer may lie from the true one, in ULPs, when only one term is not zero.
double ulps_of_one_term(Op op);

// The oracle's answer for a whole array.
Value answer_for(Op op, const Sources& sources, std::uint64_t ddof = 0);

// The same array, with NaN for about one element in eight.
SourcePtr with_gaps(SourcePtr array, std::uint64_t seed);

// Every scalar is `number`.
SourcePtr constant(Type type, std::uint64_t size, double number);

inline int ceil_log2(std::uint64_t number) { return 64 - std::countl_zero(number - 1); }

// Of a whole number in a float type, within the reach of small_to_double().
inline int storable_bits(Type type) { return std::min(format_of(type).digits(), 50); }

// Streams of a seed. The generators use those below.
inline constexpr std::uint64_t kPatternStream = 16;

// A small input of a kind that has tripped up reduction libraries. Its answer does not depend on
// the order of operations, beyond rounding.
struct SpecialInput {
  std::string kind;  // "nan", "ties", "large_mean" or "other"
  std::string description;
  Sources sources;
  std::uint64_t ddof = 0;
};

// Those that mean something for the operator and type. Subnormals only with `subnormals`, and sums
// that only a correctly rounded strategy gets right only with `exact`.
std::vector<SpecialInput> special_inputs(Op op, Type type, bool subnormals, bool exact);

// `numbers` in the element type. Complex elements take them in pairs.
SourcePtr source_of_numbers(Type type, const std::vector<double>& numbers);

}  // namespace rb
