// The fastest reduction we can write: wide loads with several in flight, in the shape that suits
// the device, and one launch where the device allows it.
//
// Bottleneck: memory bandwidth; on small inputs, the launch.
#include "lib/shape_choice.h"

// One item of a CPU adds up millions of elements, which is too many for an f32 total.
#if SHAPE_CHUNKS && HAS_F64 && !IS_INTEGER
#define WIDE_TOTAL
#endif

#include "lib/reduction.h"
#include "lib/fast_kernels.h"
