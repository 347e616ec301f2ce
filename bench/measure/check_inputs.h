// The sizes, shapes and segments on which `check` tries a strategy.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/problem.h"
#include "inputs/source.h"
#include "oracle/arrangement.h"

namespace rb {

struct CheckInput {
  Geometry geometry;
  std::string where;  // "at --shape 3x5 --axis 1 --offset 0"
  SourcePtr offsets{};
};

// As many outputs of the same length, with no stride or offset, and in one matrix.
CheckInput without_gaps(const CheckInput& input);

// Those with no elements or no outputs.
std::vector<CheckInput> empty_inputs(Form form);
// Less than a vector, around a work-group, a later pass with a tail, and every misalignment.
std::vector<CheckInput> awkward_inputs(Form form);
// Several work-groups for every strategy, and more than 65,535 outputs.
std::vector<CheckInput> large_inputs(Form form);
// What only a full check has time for.
std::vector<CheckInput> further_inputs(Form form);
// Few and small enough for a simulator.
std::vector<CheckInput> simulated_inputs(Form form, Type type);

// `count` outputs of the form, of which the first, the middle and the last are `special`. The rest
// are uniform data, or empty segments. A whole array is `special` alone.
Arrangement among_others(const Problem& like, Form form, const Sources& special,
                         std::uint64_t count);

// A number so often that a plain running total stalls or drifts.
struct LongRun {
  std::uint64_t length;
  double number;
};

std::vector<LongRun> long_runs(Op op, Type type);
// Two outputs of it, or the one of a whole array.
CheckInput twice(Form form, std::uint64_t length);

}  // namespace rb
