// A block is read as LOADS streams, which keeps more of a core's prefetchers busy than one would.
// Each stream feeds VECTOR_WIDTH independent lanes, which the compiler packs into one register.

#define LANES (LOADS * VECTOR_WIDTH)

// Runs the statement that follows for each element of a block, with `lane` and `at` set.
#define FOR_EACH_IN_BLOCK(length)                                                         \
  for (Index along = 0, stream = (length) / LOADS; along < stream; along += VECTOR_WIDTH) \
  UNROLL for (Index lane = 0, at = along; lane < LANES;                                   \
              ++lane, at = along + lane / VECTOR_WIDTH * stream + lane % VECTOR_WIDTH)

#define FOR_EACH_LANE UNROLL for (u32 lane = 0; lane < LANES; ++lane)
