// One accumulator in global memory: a first pass resets it, and the host finishes it.

#define SPACE GLOBAL
#define SPACE_IS_GLOBAL 1
#define IN_SPACE(name) name##_global
#include "lib/atomic_combine.h"

//@ pass reset | 1 | 1
//@ partials 1
KERNEL(1) reset(ARGUMENTS) { *(GLOBAL Acc*)out = identity(); }
