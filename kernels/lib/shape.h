// The launch of a fast strategy. A strategy may declare any of these parameters first.
#include "lib/shape_choice.h"

#if SHAPE_CHUNKS
//@ let GROUP_SIZE = 1
//@ param GROUPS_PER_UNIT = 8 | 1 2 8 32 | groups for each compute unit
//@ param VECTOR_WIDTH = 32 / min(8, max(4, ELEMENT_BYTES)) | 4 8 16 | elements in one load
//@ param LOADS = 4 | 1 2 4 8 | loads in flight
//@ param BLOCK = 16384 | 4096 16384 | elements between additions to the running total
//@ needs VECTOR_WIDTH * LOADS <= min(BLOCK, 256) | VECTOR_WIDTH times LOADS exceeds BLOCK or 256
//@ needs BLOCK <= 16384 | BLOCK is at most 16384
// Below some 128 KiB a chunk, waking another core takes longer than the reading.
//@ let groups = max(1, min(UNITS * GROUPS_PER_UNIT, n * ELEMENT_BYTES / 131072))
#else
//@ param GROUP_SIZE = min(HAS_PTX ? 512 : 256, MAX_GROUP_SIZE) | 128 256 512 1024 | items in a group
//@ param GROUPS_PER_UNIT = max(1, min(8, 1024 / GROUP_SIZE)) | 1 2 4 8 | groups for each compute unit
//@ param VECTOR_WIDTH = 16 / ELEMENT_BYTES | 1 2 4 8 | elements in one load
//@ param LOADS = 4 | 1 2 4 8 | loads in flight
//@ param SPREAD = 1 | 1 2 4 | the fewest loads for each item, when there are several groups
//@ needs VECTOR_WIDTH == power_of_two_above(VECTOR_WIDTH) | VECTOR_WIDTH must be a power of two
//@ needs VECTOR_WIDTH <= 16 && LOADS <= 16 | VECTOR_WIDTH and LOADS are at most 16

// A bound on one item's elements bounds its rounding error, and its loop: Mesa's llvmpipe ends
// loops silently after 65,535 iterations. Larger inputs get further full waves of groups.
#ifndef MOST_ELEMENTS
#define MOST_ELEMENTS 8192
#endif
//@ let wave = UNITS * GROUPS_PER_UNIT
//@ let row = GROUP_SIZE * VECTOR_WIDTH
//@ let filling = n <= row * LOADS ? 1 : min(wave, ceil_div(n, row * SPREAD))
//@ let needed = ceil_div(n, GROUP_SIZE * MOST_ELEMENTS)
//@ let groups = needed <= wave ? max(filling, needed) : wave * ceil_div(needed, wave)
#endif
