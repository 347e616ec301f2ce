// Cells in local memory, for each item of a work-group.
#include "lib/exact/cells.h"

// An odd distance between the items' cells puts them in different banks.
//@ let PITCH = CELLS / 2 * 2 + 1
//@ let fitting_items = min(min(64, MAX_GROUP_SIZE), power_of_two_above(LOCAL_BYTES / (8 * PITCH) + 1) / 2)
