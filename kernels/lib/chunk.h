// How a CPU's cores share out the input: a work-group is one item, which reads one contiguous chunk
// a block at a time.
#pragma once

//@ let GROUP_SIZE = 1
//@ needs VECTOR_WIDTH * LOADS <= min(BLOCK, 1024) | VECTOR_WIDTH times LOADS exceeds BLOCK or 1024
//@ needs BLOCK <= 16384 | BLOCK is at most 16384

// Below some 128 KiB a chunk, waking another core takes longer than the reading.
//@ let groups = max(1, min(UNITS * GROUPS_PER_UNIT, n * ELEMENT_BYTES / 131072))

// Where chunk k starts, and so where the one before it ends.
FUNC Index chunk_start(Arrays in, u32 k) {
  return smaller(in.n, (in.n / group_count() / 256 + 1) * 256 * k);
}

// A block is read as LOADS streams, which keeps more of a core's prefetchers busy than one would.
// They feed VECTOR_WIDTH independent lanes, which the compiler packs into vector registers.

#define STEP (LOADS * VECTOR_WIDTH)

// The length of the block that starts at element i; 0 if the rest must be read one at a time.
FUNC Index block_length(Arrays in, Index i, Index end) {
  return in.stride == 1 ? smaller(BLOCK, end - i) / STEP * STEP : 0;
}

#define FOR_EACH_LANE for (u32 lane = 0; lane < VECTOR_WIDTH; ++lane)

// In each step along a block, every lane takes one element, x[at], from each stream. The loop over
// the lanes must stay a loop: LLVM packs unrolled lanes with gathers, at half the speed.
#define FOR_EACH_LANE_IN_BLOCK(length)                                                    \
  for (Index along = 0, stream = (length) / LOADS; along < stream; along += VECTOR_WIDTH) \
  NO_UNROLL FOR_EACH_LANE
#define FOR_EACH_STREAM UNROLL for (Index k = 0, at = along + lane; k < LOADS; ++k, at += stream)
