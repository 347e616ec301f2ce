// One accumulator in global memory: a first pass resets it, and the host finishes it.

#define SPACE GLOBAL
#define SPACE_IS_GLOBAL 1
#define add_in_space add_global
#define combine_in_space combine_global
#include "lib/atomic_combine.h"

//@ pass reset | 1 | 1
//@ partials 1
KERNEL(1) reset(ARGUMENTS) { *(GLOBAL Acc*)out = identity(); }
