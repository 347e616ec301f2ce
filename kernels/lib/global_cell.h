// One accumulator in global memory: a first pass resets it, and the host finishes it.

#include "lib/combine_global.h"

//@ pass reset | 1 | 1
//@ partials 1
KERNEL(1) reset(ARGUMENTS) { *(GLOBAL Acc*)out = identity(); }
