// A GPU's walk over the input. The includer defines Running and
//   absorb(Running*, Element x, Element y, Index i)
//   absorb_pack(Running*, Pack x, Pack y, Index first)
// The groups take tiles in turn. A tile is LOADS rows, and each item reads one pack of each row.
#include "lib/sweepers.h"

#define ROW (GROUP_SIZE * VECTOR_WIDTH)
#define TILE (ROW * LOADS)

FUNC void walk(Running* running, Arrays in) {
  // Packs start at the first aligned element; x and y are aligned alike.
  const u32 head = (0 - (u32)(size_t)in.x) % PACK_BYTES / sizeof(Element);
  const bool has_packs = in.stride == 1 && in.n > head;
  const Index packed = has_packs ? (in.n - head) / VECTOR_WIDTH * VECTOR_WIDTH : 0;

  // All of a tile's loads are issued before any is used: memory's latency is paid once for them.
  Index at = (Index)group_id() * TILE + local_id() * VECTOR_WIDTH;
  NO_UNROLL for (; at < packed; at += (Index)sweeper_count() * TILE) {
    const u32 left = (u32)smaller(packed - at, TILE);
    Pack xs[LOADS];
    Pack ys[LOADS];
    UNROLL for (u32 row = 0; row < LOADS; ++row) {
      if (row == 0 || row * ROW < left) {
        xs[row] = load_pack(in.x + head + at + row * ROW);
        ys[row] = INPUTS == 2 ? load_pack(in.y + head + at + row * ROW) : xs[row];
      }
    }
    UNROLL for (u32 row = 0; row < LOADS; ++row) {
      if (row == 0 || row * ROW < left) absorb_pack(running, xs[row], ys[row], head + at + row * ROW);
    }
  }

  // The elements before and after the packs, or all of a strided input.
  const Index items = (Index)sweeper_count() * GROUP_SIZE;
  NO_UNROLL for (Index loose = item_id(); loose < in.n - packed; loose += items) {
    const Index i = loose < head ? loose : loose + packed;
    absorb(running, in.x[i * in.stride], in.y[i * in.stride], i);
  }
}
