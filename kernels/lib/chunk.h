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

// A chunk is read as LOADS long streams side by side, which keeps more of a core's prefetchers busy
// than one would. They feed VECTOR_WIDTH independent lanes, which the compiler packs into vector
// registers. A block is the next `length` elements of each stream.
typedef struct {
  Index first;  // of the first stream
  Index length;
  Index apart;  // the length of a whole stream
  Index left;   // of each stream, after this block
} Block;

//@ let BLOCK_LENGTH = BLOCK / LOADS / VECTOR_WIDTH * VECTOR_WIDTH

// What comes before the first block of a chunk. Strided input has no streams.
FUNC Block streams_of(Arrays in, Index start, Index end) {
  const Index apart = in.stride == 1 ? (end - start) / (LOADS * VECTOR_WIDTH) * VECTOR_WIDTH : 0;
  const Block none = {start, 0, apart, apart};
  return none;
}

FUNC bool next_block(Block* block) {
  block->first += block->length;
  block->length = smaller(BLOCK_LENGTH, block->left);
  block->left -= block->length;
  return block->length > 0;
}

#define FOR_EACH_LANE for (u32 lane = 0; lane < VECTOR_WIDTH; ++lane)

// In each step along a block, every lane takes one element, x[at], from each stream k. The loop
// over the lanes must stay a loop: LLVM packs unrolled lanes with gathers, at half the speed.
#define FOR_EACH_LANE_IN(block)                                                              \
  for (Index along = block.first; along < block.first + block.length; along += VECTOR_WIDTH) \
  NO_UNROLL VECTORIZE(VECTOR_WIDTH) FOR_EACH_LANE
#define FOR_EACH_STREAM_IN(block) \
  UNROLL for (Index k = 0, at = along + lane; k < LOADS; ++k, at += (block).apart)
