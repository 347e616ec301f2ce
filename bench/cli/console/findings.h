#pragma once

#include "cli/console/cells.h"

namespace rb {

// The reasons behind every case that is not ok, and a closing count.
void print_findings(Records records);

}  // namespace rb
