// add_global and combine_global: atomic, into an accumulator in global memory.

#define SPACE GLOBAL
#define SPACE_IS_GLOBAL 1
#define add_in_space add_global
#define combine_in_space combine_global
#include "lib/atomic_combine.h"
