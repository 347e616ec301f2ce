// The groups' partial results, in `scratch`.
#include "lib/words.h"

//@ scratch groups * MOST_ACC_BYTES

// This item's share of them. Volatile, because another group of this launch may have written them.
FUNC Acc fold_partials(const GLOBAL void* scratch, u32 count) {
  const volatile GLOBAL u32* words = (const volatile GLOBAL u32*)scratch;
  Acc mine = identity();
  for (u32 p = local_id(); p < count; p += GROUP_SIZE) {
    AccWords partial;
    UNROLL for (u32 w = 0; w < ACC_WORDS; ++w) partial.words[w] = words[p * ACC_WORDS + w];
    mine = combine(mine, partial.acc);
  }
  return mine;
}
