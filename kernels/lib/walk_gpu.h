// The loop of strategies/tuned.cl, for a kernel that is not a fold. The includer defines Running
// and
//   add_element(Running*, Element x, Element y)
//   add_pack(Running*, Pack x, Pack y)

#include "lib/tile.h"

FUNC void add_column(Running* mine, Arrays in, Index first, u32 rows) {
  const Column column = load_column(in, first, rows);
  UNROLL for (u32 row = 0; row < LOADS; ++row) {
    if (row == 0 || row < rows) add_pack(mine, column.x[row], column.y[row]);
  }
}

// Adds this item's share: of whole tiles, then of the last tile, then of the loose elements.
FUNC void walk(Running* mine, Arrays in) {
  const Packed packed = packed_part(in);
  Index at = first_pack(group_id());
  NO_UNROLL for (; at + (TILE - ROW) < packed.count; at += (Index)group_count() * TILE) {
    add_column(mine, in, packed.first + at, LOADS);
  }
  if (at < packed.count) {
    add_column(mine, in, packed.first + at, ((u32)(packed.count - at) + ROW - 1) / ROW);
  }
  NO_UNROLL for (Index k = item_id(); k < in.n - packed.count;
                 k += (Index)group_count() * GROUP_SIZE) {
    const Index i = loose_index(packed, k) * in.stride;
    add_element(mine, in.x[i], in.y[i]);
  }
}
