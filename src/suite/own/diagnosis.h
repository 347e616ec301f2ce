#pragma once

#include <optional>
#include <string>

#include "suite/lab/contender.h"

namespace rb {

// What further runs show about a kernel that was wrong on `problem`: lines to follow its reason,
// each after a line end. Overwrites the arena.
std::string diagnose(const Strategy& strategy, const Params& params, const Problem& problem,
                     Arena& arena, int place);

}  // namespace rb
