#pragma once

#include <cstdint>
#include <string>

#include "measure/prepared_case.h"

namespace rb {

// A larger input is not read back to see whether a kernel changed it.
inline constexpr std::uint64_t kLargestWatchedInput = 8 << 20;

// The first check, for a user's kernel. It has the buffer to itself, because it may write to the
// input and so spoil the answers of others.
void verify_user_code(InputBuffer& buffer, const Problem& problem, std::uint64_t seed,
                      PreparedCase& prepared);

// What further runs show about a kernel that was wrong on `problem`: lines to follow its reason,
// each after a line end. Overwrites the buffer.
std::string diagnose(const Strategy& strategy, const Params& params, const Problem& problem,
                     InputBuffer& buffer, int place);

}  // namespace rb
