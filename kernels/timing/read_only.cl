// Not a reduction: it reads the input and keeps nothing, to find how fast a GPU can read.

//@ param FORM = 1 | 1 2 3 4 | one of several launch shapes
//@ let LOADS = FORM == 2 ? 8 : 4
//@ let GROUP_SIZE = min(!IS_NVIDIA_GPU ? 256 : FORM == 3 ? 1024 : 512, MAX_GROUP_SIZE)
//@ let GROUPS_PER_UNIT = FORM == 1 ? 8 : FORM == 4 ? 64 : FORM == 3 ? 32 : 4
//@ let VECTOR_WIDTH = 4
//@ let MOST_ELEMENTS = 8192

#include "lib/reduction.h"
#include "lib/pack.h"

typedef u32 Running;
FUNC void add_element(Running* seen, Element x, Element y) { *seen ^= x; }
FUNC void add_pack(Running* seen, Pack x, Pack y) {
  *seen ^= x.at[0] ^ x.at[1] ^ x.at[2] ^ x.at[3];
}

#include "lib/walk_gpu.h"

//@ pass read_all | groups | GROUP_SIZE
KERNEL(GROUP_SIZE) read_all(ARGUMENTS) {
  const Arrays in = ARRAYS;
  u32 seen = 0;
  walk(&seen, in);
  // The compiler must believe that the loads matter.
  if (seen == 0x9e3779b9u) OUTPUTS[0] = seen;
}
