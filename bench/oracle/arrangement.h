#pragma once

#include <cstdint>
#include <vector>

#include "core/problem.h"
#include "inputs/source.h"

namespace rb {

struct Arrangement {
  Problem problem;
  Sources sources;
};

// The reduction of `like`, with an output for each of these small inputs, as rows, columns or
// segments. Only segments may differ in length, and zeros follow them up to `least_size` elements.
Arrangement arrange(const Problem& like, Form form, const std::vector<Sources>& outputs,
                    std::uint64_t least_size = 0);

// These numbers as offsets of an integer type.
SourcePtr offsets_from(Type type, const std::vector<std::uint64_t>& cuts);

}  // namespace rb
