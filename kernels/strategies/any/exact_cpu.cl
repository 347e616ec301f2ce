// exact.cl, around the form of `tuned` for a CPU's driver.
#include "lib/exact/certified.h"

#include "form/tuned_cpu.cl"

#include "lib/exact/redo.h"
