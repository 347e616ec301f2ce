// The launch shape, within the bounds on which exactness rests.

// An item has 128 bytes of bins, and a group should not take all of local memory.
//@ let roomy_group = max(1, min(256, power_of_two_above(LOCAL_BYTES / 160 + 1) / 2))
#include "lib/shape_choice.h"
#if SHAPE_CHUNKS
//@ param BLOCK = 8192 | 4096 8192 16384 | elements between additions to the running total
#if !HAS_SHORT_TERMS
//@ param VECTOR_WIDTH = 4 | 1 4 8 16 | neighbouring elements that are summed apart
#endif
#else
//@ param GROUP_SIZE = min(roomy_group, MAX_GROUP_SIZE) | 128 256 | items in a group
//@ param GROUPS_PER_UNIT = 4 | 2 4 8 | groups for each compute unit
//@ needs GROUP_SIZE <= 1024 | GROUP_SIZE is at most 1024
#if HAS_SHORT_TERMS
//@ param LOADS = 8 | 2 4 8 | loads in flight
#define MOST_ELEMENTS 4096
#else
//@ let COLUMNS = IS_64_BIT && IS_PRODUCT ? 16 : 32
//@ let MOST_ELEMENTS = 8192 / ceil_div(GROUP_SIZE, COLUMNS)
//@ needs ceil_div(GROUP_SIZE, COLUMNS) <= 64 | the group is too large for the accumulator
#endif
#endif
#include "lib/shape.h"
