// Not a reduction: it reads the input and keeps nothing, to find how fast a CPU's driver can read.

//@ param FORM = 1 | 1 2 3 4 | one of several launch shapes
//@ let LOADS = FORM == 2 ? 2 : FORM > 2 ? 8 : 4
//@ let VECTOR_WIDTH = FORM == 3 ? 1 : 16
//@ let GROUPS_PER_UNIT = 8
//@ let BLOCK = 16384

#include "lib/reduction.h"
#include "lib/chunk.h"

//@ pass read_all | groups | 1
KERNEL(1) read_all(ARGUMENTS) {
  const Arrays in = ARRAYS;
  u32 seen = 0;
  Index i = chunk_start(in, group_id());
  const Index end = chunk_start(in, group_id() + 1);
  for (Index length; (length = block_length(in, i, end)) > 0; i += length) {
    u32 lanes[VECTOR_WIDTH] = {0};
    FOR_EACH_LANE_IN_BLOCK(length) FOR_EACH_STREAM lanes[lane] ^= in.x[i + at];
    FOR_EACH_LANE seen ^= lanes[lane];
  }
  for (; i < end; ++i) seen ^= in.x[i];
  // The compiler must believe that the loads matter.
  if (seen == 0x9e3779b9u) OUTPUTS[0] = seen;
}
