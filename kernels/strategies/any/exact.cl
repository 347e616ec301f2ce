// The true results, each rounded once. A long fixed-point number for every output would be too
// slow, so this is `tuned` with an accumulator that can prove its rounding. The few outputs that it
// leaves in doubt are then worked out in integers. It also serves a whole array's norm, mean and
// variance.
//
// Bottleneck: memory, unless many outputs are in doubt.
#include "lib/exact/certified.h"

#include "form/tuned.cl"

#include "lib/exact/redo.h"
