#pragma once

#include <optional>
#include <string>

#include "suite/lab/contender.h"

namespace rb {

// The first check, for a user's kernel. It has the arena to itself, because it may write to the
// input and so spoil the answers of others.
void screen(Arena& arena, const Problem& problem, std::uint64_t seed, Contender& contender);

// What further runs show about a kernel that was wrong on `problem`: lines to follow its reason,
// each after a line end. Overwrites the arena.
std::string diagnose(const Strategy& strategy, const Params& params, const Problem& problem,
                     Arena& arena, int place);

}  // namespace rb
