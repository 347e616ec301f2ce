#pragma once

#include <string>
#include <vector>

#include "core/problem.h"
#include "inputs/source.h"

namespace rb {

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
