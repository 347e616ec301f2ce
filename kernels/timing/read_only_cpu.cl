// Not a reduction: it reads the input and keeps nothing, to find how fast a CPU's driver can read.
// It shares no loop with the strategies, so that a weakness of theirs does not lower the ceiling.

//@ needs !IS_CUDA | it is written with OpenCL's vectors
//@ param FORM = 1 | 1 2 3 4 | one of several launch shapes
//@ let STREAMS = FORM == 2 ? 2 : FORM == 3 ? 8 : 4
//@ let WORDS = FORM == 1 ? 8 : 16
//@ let CHUNKS_PER_UNIT = FORM == 4 ? 64 : 8

#include "lib/reduction.h"

#if WORDS == 8
typedef uint8 Vector;
#define load_vector vload8
#else
typedef uint16 Vector;
#define load_vector vload16
#endif

//@ pass read_all | max(1, min(UNITS * CHUNKS_PER_UNIT, n / 32768)) | 1
KERNEL(1) read_all(ARGUMENTS) {
  const Index chunk = (n / group_count() / 256 + 1) * 256;
  const Index start = smaller(n, chunk * group_id()), count = smaller(chunk, n - start);
  const GLOBAL u32* words = x + x_offset + start;
  const Index stream = count / (STREAMS * WORDS);

  Vector seen = 0;
  for (Index i = 0; i < stream; ++i) {
    UNROLL for (u32 k = 0; k < STREAMS; ++k) seen ^= load_vector(k * stream + i, words);
  }
  for (Index i = stream * STREAMS * WORDS; i < count; ++i) seen.s0 ^= words[i];
  // The compiler must believe that the loads matter.
  if (all(seen == 0x9e3779b9u)) OUTPUTS[0] = 0;
}
