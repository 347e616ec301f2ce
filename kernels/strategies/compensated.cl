// The tuned kernel with an accumulator of twice the precision: a second number collects what each
// addition rounds away. It still fails on data that cancels enough.
//
// Bottleneck: memory.

#define OWN_ACCUMULATOR
#include "lib/reduction.h"

//@ needs IS_ADDITIVE && !IS_INTEGER && !IS_COMPLEX | it only applies to sums of real floats
//@ note accumulator | TwoSum

#include "lib/compensated_sum.h"
#include "strategies/tuned.cl"
