// An operator's quick form folds a run of neighbouring elements, and leaves out whatever can be
// done once a run; widen() then makes it an accumulator. Where QUICK_CAN_FAIL, a run that is not
// sound must be folded again an element at a time. This is the form of an operator that has none.
#pragma once

#ifndef HAS_QUICK_FORM
typedef Acc Quick;
FUNC Quick quick_identity(void) { return identity(); }
FUNC Quick quick_lift(Element x, Element y) { return lift(x, y, 0); }
FUNC Quick quick_combine(Quick a, Quick b) { return combine(a, b); }
FUNC Acc widen(Quick q, Index first) { return q; }
#endif
