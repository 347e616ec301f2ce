// A CPU's walk over the input. The includer defines Running and
//   absorb(Running*, Element x, Element y, Index i)
//   absorb_block(Running*, const GLOBAL Element* x, const GLOBAL Element* y,
//                Index length, Index first)
// A block's length is a multiple of LANES, and at most BLOCK. absorb_block() returns false, having
// changed nothing, to have the block's elements absorbed one by one.

#include "lib/sweepers.h"

FUNC void walk(Running* running, Arrays in) {
  const Index share = (in.n / sweeper_count() / 256 + 1) * 256;
  const Index end = smaller(in.n, share * (sweeper_id() + 1));
  Index i = share * sweeper_id();
  while (i < end) {
    const Index length = in.stride == 1 ? smaller(BLOCK, end - i) / LANES * LANES : 0;
    const Index next = length > 0 ? i + length : end;
    if (length == 0 || !absorb_block(running, in.x + i, in.y + i, length, i)) {
      for (; i < next; ++i) absorb(running, in.x[i * in.stride], in.y[i * in.stride], i);
    }
    i = next;
  }
}
