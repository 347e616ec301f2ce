#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/problem.h"
#include "core/value.h"
#include "inputs/source.h"
#include "oracle/definition.h"

namespace rb {

// One element of x, replaced for one trial.
struct Plant {
  std::uint64_t index;
  std::vector<std::byte> element;
};

struct Trial {
  std::string description;  // completes "on ...": "a winner planted last"
  std::vector<Plant> plants;
  Value expected;
};

// An input whose answer is the same in any order, and in which a lost, repeated or misplaced
// element shows. It is uploaded once; each trial changes a few elements and restores them.
struct Pattern {
  Sources sources;
  std::vector<Trial> trials;
};

// No trial depends on anything that `Rules` can waive: one set serves every strategy.
std::vector<Pattern> patterns_for(const Problem& problem, std::uint64_t seed);

// Fills `out` with elements that spoil the answer of any strategy that reads one.
void fill_with_poison(Op op, Type type, std::span<std::byte> out);

// Both need n > 0. In the first, elements add up to the answer; in the second, one decides it.
Pattern total_pattern(const Problem& problem, std::uint64_t seed);
Pattern winner_pattern(const Problem& problem, std::uint64_t seed);

// The oracle's answer for these elements of one array.
Value answer_for(Op op, Type type, std::span<const std::byte> elements);

// Streams of a seed. The generators use those below.
inline constexpr std::uint64_t kPatternStream = 16;

// A small input of a kind that has tripped up reduction libraries. Its answer does not depend on
// the order of operations, beyond rounding.
struct SpecialInput {
  std::string description;
  Sources sources;
};

// Those that mean something for the operator and type. Subnormals only with `subnormals`, and sums
// that only a correctly rounded strategy gets right only with `exact`.
std::vector<SpecialInput> special_inputs(Op op, Type type, bool subnormals, bool exact);

// `numbers` in the element type. Complex elements take them in pairs.
SourcePtr source_of_numbers(Type type, const std::vector<double>& numbers);

}  // namespace rb
