// Not a reduction: it reads the input and keeps nothing, to find how fast the device can read.
//@ param FORM = 1 | 1 2 3 4 | one of several launch shapes
#if HAS_SERIAL_ITEMS
//@ let LOADS = FORM == 2 ? 2 : FORM == 3 ? 8 : 4
//@ let VECTOR_WIDTH = FORM == 2 || FORM == 4 ? 16 : FORM == 3 ? 1 : 8
#else
//@ let LOADS = FORM == 2 ? 8 : 4
//@ let GROUP_SIZE = min(!HAS_PTX ? 256 : FORM == 3 ? 1024 : 512, MAX_GROUP_SIZE)
//@ let GROUPS_PER_UNIT = FORM == 1 ? 8 : FORM == 4 ? 64 : FORM == 3 ? 32 : 4
#endif
#include "lib/reduction.h"
#include "lib/shape.h"
#include "lib/sweep.h"

//@ pass read_all | groups | GROUP_SIZE
KERNEL(GROUP_SIZE) read_all(ARGUMENTS) {
  const Arrays in = ARRAYS;
  const Acc seen = sweep(in);
  // The compiler must believe that the loads matter.
  if (seen == 0x9e3779b9u) *(GLOBAL Acc*)out = seen;
}
