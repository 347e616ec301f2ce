#pragma once

#include <optional>
#include <string>

#include "measure/prepared_case.h"

namespace rb {

// What further runs show about a kernel that was wrong on `problem`: lines to follow its reason,
// each after a line end. Overwrites the buffer.
std::string diagnose(const Strategy& strategy, const Params& params, const Problem& problem,
                     InputBuffer& buffer, int place);

}  // namespace rb
