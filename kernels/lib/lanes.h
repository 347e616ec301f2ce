// A block is read as LOADS streams, which keeps more of a core's prefetchers busy than one would.
// Each stream feeds VECTOR_WIDTH independent lanes, which the compiler packs into one register.

#define LANES (LOADS * VECTOR_WIDTH)

// Runs the statement that follows for each element of a block, with `lane` and `at` set.
#define FOR_EACH_IN_BLOCK(length)                                                         \
  for (Index along = 0, stream = (length) / LOADS; along < stream; along += VECTOR_WIDTH) \
  UNROLL for (Index lane = 0, at = along; lane < LANES;                                   \
              ++lane, at = along + lane / VECTOR_WIDTH * stream + lane % VECTOR_WIDTH)

#define FOR_EACH_LANE UNROLL for (u32 lane = 0; lane < LANES; ++lane)

// Compilers pack unrolled lanes only where each is one number. Lanes of several numbers need a loop
// that stays a loop, in which one lane takes an element from each of the streams.
#define FOR_EACH_LANE_IN_BLOCK(length)                                                    \
  for (Index along = 0, stream = (length) / LOADS; along < stream; along += VECTOR_WIDTH) \
  NO_UNROLL for (u32 lane = 0; lane < VECTOR_WIDTH; ++lane)
#define FOR_EACH_STREAM UNROLL for (Index k = 0, at = along + lane; k < LOADS; ++k, at += stream)
