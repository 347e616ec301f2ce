// The tuned kernel for CPUs with an accumulator of at least twice the precision. It still fails on
// data that cancels enough.
//
// Bottleneck: for f64, seven additions for each element.

#define OWN_ACCUMULATOR
#include "lib/reduction.h"

//@ needs IS_ADDITIVE && !IS_INTEGER && !IS_COMPLEX | it only applies to sums of real floats

#if HAS_F64 && !IS_64_BIT
//@ note accumulator | f64

// f64 has more than twice f32's precision, and takes one addition.
typedef f64 Acc;
#define RUN_FIELD f64
FUNC Acc identity(void) { return 0; }
FUNC Acc lift(Element x, Element y, Index i) { return wide_term(x, y); }
FUNC Acc combine(Acc a, Acc b) { return a + b; }
FUNC Answer finish(Acc a) { return (Answer)a; }
#else
//@ note accumulator | TwoSum
#include "lib/compensated_sum.h"
#endif

#include "strategies/tuned_cpu.cl"
