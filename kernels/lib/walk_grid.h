// A GPU's walk over the input. The includer defines Running and
//   absorb(Running*, Element x, Element y, Index i)
//   absorb_pack(Running*, Pack x, Pack y, Index first)
// The groups take tiles in turn. A tile is LOADS rows, and each item reads one pack of each row.
#include "lib/sweepers.h"

// Working out the alignment takes a tenth of a microsecond, which shows on a fast GPU.
//@ let IS_ALIGNED = HAS_PTX && stride == 1 && offset % VECTOR_WIDTH == 0

#define ROW (GROUP_SIZE * VECTOR_WIDTH)
#define TILE (ROW * LOADS)

// All of the loads are issued before any is used, so that memory's latency is paid once. A row that
// is not there reads the first again: compilers put a conditional load after the first use.
FUNC void absorb_rows(Running* running, Arrays in, Index first, u32 rows) {
  Pack xs[LOADS];
  Pack ys[LOADS];
  UNROLL for (u32 row = 0; row < LOADS; ++row) {
    const u32 down = row < rows ? row * ROW : 0;
    xs[row] = load_pack(in.x + first + down);
    ys[row] = INPUTS == 2 ? load_pack(in.y + first + down) : xs[row];
  }
  UNROLL for (u32 row = 0; row < LOADS; ++row) {
    if (row == 0 || row < rows) absorb_pack(running, xs[row], ys[row], first + row * ROW);
  }
}

FUNC void walk(Running* running, Arrays in) {
  // Packs start at the first aligned element; x and y are aligned alike.
  const u32 head = IS_ALIGNED ? 0 : (0 - (u32)(size_t)in.x) % PACK_BYTES / sizeof(Element);
  const bool has_packs = IS_ALIGNED || in.stride == 1 && in.n > head;
  const Index packed = has_packs ? (in.n - head) / VECTOR_WIDTH * VECTOR_WIDTH : 0;

  Index at = (Index)sweeper_id() * TILE + local_id() * VECTOR_WIDTH;
  NO_UNROLL for (; at + (TILE - ROW) < packed; at += (Index)sweeper_count() * TILE) {
    absorb_rows(running, in, head + at, LOADS);
  }
  if (at < packed) absorb_rows(running, in, head + at, ((u32)(packed - at) + ROW - 1) / ROW);

  // The elements before and after the packs, or all of a strided input.
  const Index items = (Index)sweeper_count() * GROUP_SIZE;
  Index loose = (Index)sweeper_id() * GROUP_SIZE + local_id();
  NO_UNROLL for (; loose < in.n - packed; loose += items) {
    const Index i = (i64)loose < head ? loose : loose + packed;
    absorb(running, in.x[i * in.stride], in.y[i * in.stride], i);
  }
}
