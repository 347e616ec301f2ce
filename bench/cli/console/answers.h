#pragma once

#include "cli/console/cells.h"

namespace rb {

// Each strategy's answer beside the exact one.
void print_answers(Records records);

}  // namespace rb
