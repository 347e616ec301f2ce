// The launch of a fast strategy. A strategy may declare any of these parameters first.
#include "lib/shape_choice.h"

#if SHAPE_CHUNKS
//@ let GROUP_SIZE = 1
//@ param GROUPS_PER_UNIT = 8 | 1 2 8 32 | groups for each compute unit
// A compiler may reorder integer operations, and so does best with a plain loop. Floats it may not.
//@ let suited = IS_INTEGER || IS_EXTREME || IS_POSITION ? 1 : IS_64_BIT ? 4 : 8
//@ param VECTOR_WIDTH = suited | 1 4 8 16 | neighbouring elements that are summed apart
//@ param LOADS = 4 | 1 2 4 8 | loads in flight
//@ param BLOCK = 16384 | 4096 16384 | elements between additions to the running total
//@ needs VECTOR_WIDTH * LOADS <= min(BLOCK, 256) | VECTOR_WIDTH times LOADS exceeds BLOCK or 256
//@ needs BLOCK <= 16384 | BLOCK is at most 16384
// Below some 128 KiB a chunk, waking another core takes longer than the reading.
//@ let groups = max(1, min(UNITS * GROUPS_PER_UNIT, n * ELEMENT_BYTES / 131072))
#else
#if HAS_PTX
// Measured on an H100. One group takes up to 64 KiB, since a second costs a trip through memory.
// Beyond that there are 32 groups of growing size, and then many groups of 512, which keep every
// unit busy to the end.
//@ let fitting = power_of_two_above(ceil_div(n * ELEMENT_BYTES, 64))
//@ let suited = fitting <= (IS_POSITION ? 256 : 1024) ? max(64, fitting) : max(128, min(512, fitting / 32))
//@ param GROUP_SIZE = min(suited, MAX_GROUP_SIZE) | 128 256 512 1024 | items in a group
// NVIDIA's OpenCL allows these kernels groups of only 256, which more loads make up for.
//@ let loads = INPUTS == 1 && suited > MAX_GROUP_SIZE ? 8 : 4
//@ param LOADS = loads | 1 2 4 8 | loads in flight
//@ param GROUPS_PER_UNIT = 32 | 8 16 32 64 | groups for each compute unit
#else
//@ param GROUP_SIZE = min(256, MAX_GROUP_SIZE) | 64 128 256 512 | items in a group
//@ param GROUPS_PER_UNIT = 8 | 2 4 8 16 | groups for each compute unit
#endif
//@ param VECTOR_WIDTH = 16 / ELEMENT_BYTES | 1 2 4 8 | elements in one load
//@ param LOADS = 4 | 1 2 4 8 | loads in flight
//@ needs VECTOR_WIDTH == power_of_two_above(VECTOR_WIDTH) | VECTOR_WIDTH must be a power of two
//@ needs VECTOR_WIDTH <= 16 | VECTOR_WIDTH is at most 16
//@ needs VECTOR_WIDTH * LOADS <= 64 | VECTOR_WIDTH times LOADS is at most 64

// A bound on one item's elements bounds its rounding error, and its loop: Mesa's llvmpipe ends
// loops silently after 65,535 iterations. Larger inputs get further full waves of groups.
#ifndef MOST_ELEMENTS
#define MOST_ELEMENTS 8192
#endif
//@ let wave = UNITS * GROUPS_PER_UNIT
//@ let filling = max(1, min(wave, ceil_div(n, GROUP_SIZE * VECTOR_WIDTH * LOADS)))
//@ let needed = ceil_div(n, GROUP_SIZE * MOST_ELEMENTS)
//@ let groups = needed <= wave ? max(filling, needed) : wave * ceil_div(needed, wave)
#endif
