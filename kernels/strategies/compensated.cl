// The tuned kernel with an accumulator of twice the precision: a second number collects what each
// addition rounds away. It still fails on data that cancels enough.
//
// Bottleneck: memory on a GPU; on a CPU, seven additions for each element.
#define OWN_ACCUMULATOR
#include "lib/reduction.h"
#include "lib/shape_choice.h"
//@ needs IS_ADDITIVE && !IS_INTEGER && !IS_COMPLEX | it only applies to sums of real floats

#if SHAPE_CHUNKS && HAS_F64 && !IS_64_BIT
// On a CPU, f64 gives more than twice f32's precision, and in one addition.
//@ note accumulator | f64
typedef f64 Acc;

FUNC Acc identity(void) { return 0; }
FUNC Acc lift(Element x, Element y, Index i) { return wide_term(x, y); }
FUNC Acc combine(Acc a, Acc b) { return a + b; }
FUNC Answer finish(Acc a) { return (Answer)a; }
#else
//@ note accumulator | TwoSum
#if SHAPE_CHUNKS
//@ param VECTOR_WIDTH = 16 | 1 4 8 16 | neighbouring elements that are summed apart
#endif
#include "lib/compensated_sum.h"
#endif

#include "lib/fast_kernels.h"
