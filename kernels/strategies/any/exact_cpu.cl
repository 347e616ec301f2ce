// exact.cl, around the form of `tuned` for a CPU's driver.
#include "lib/exact/certified.h"

#define RUN_FIELD f64
#include "form/tuned_cpu.cl"

#include "lib/exact/redo.h"
