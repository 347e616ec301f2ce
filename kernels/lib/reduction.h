// What every strategy starts from: the operator, and the arguments that each of its kernels takes.
#pragma once

#include "operator.h"

// Element i is x[x_offset + i * stride], and with one input y is x again. `scratch` may hold
// anything. `state` starts at zero, and a kernel must leave it so. `partials` is the number of
// work-groups in the pass before.
#define ARGUMENTS                                                                      \
  const GLOBAL Element *RESTRICT x, const GLOBAL Element *RESTRICT y, Index x_offset,  \
      Index y_offset, Index n, Index stride, GLOBAL void *scratch, GLOBAL void *state, \
      GLOBAL void *out, Index out_offset, u32 partials

typedef struct {
  const GLOBAL Element* x;
  const GLOBAL Element* y;
  Index n;
  Index stride;
} Arrays;

#define ARRAYS \
  { x + x_offset, y + y_offset, n, stride }

#define OUTPUTS ((GLOBAL Answer*)out + out_offset)

#define item_id() ((Index)group_id() * GROUP_SIZE + local_id())

FUNC Index smaller(Index a, Index b) { return a < b ? a : b; }

#ifndef OWN_ACCUMULATOR
#ifndef OWN_FETCH
// Element i as an accumulator, or the identity past the end.
FUNC Acc fetch(Arrays in, Index i) {
  return i < in.n ? lift(in.x[i * in.stride], in.y[i * in.stride], i) : identity();
}
#endif
#endif
