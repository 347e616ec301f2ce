// Folds this item's share of the input at the speed of memory. Runs of neighbouring elements go
// through the operator's quick form, which leaves out whatever can be done once a run.
//   Acc sweep(Arrays)             this item's partial
//   Answer settle(Acc, Arrays)    the answer, from the total of every item's partial

#ifndef HAS_QUICK_FORM
typedef Acc Quick;
FUNC Quick quick_identity(void) { return identity(); }
FUNC Quick quick_lift(Element x, Element y) { return lift(x, y, 0); }
FUNC Quick quick_combine(Quick a, Quick b) { return combine(a, b); }
FUNC bool is_sound(Quick q) { return true; }
FUNC Acc widen(Quick q, Index first) { return q; }
#endif

#if SHAPE_CHUNKS
#include "lib/sweep_chunk.h"
#else
#include "lib/sweep_grid.h"
#endif
