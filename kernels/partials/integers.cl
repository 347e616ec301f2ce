// Makes a partial of each of n integer sums.
#include "partials/format.h"

#include "lib/group_size.h"
#include "lib/reduction.h"

//@ pass spread | ceil_div(n, GROUP_SIZE) | GROUP_SIZE
KERNEL(GROUP_SIZE) spread(ARGUMENTS) {
  if (item_id() >= n) return;
  const Limbs terms = TERMS_OF_PARTIAL;
  const u64 sum = x[x_offset + item_id()];
  GLOBAL i64* partial = PARTIALS + item_id() * PARTIAL_CELLS;
  write_header(partial);
  partial[terms.at] = (u32)sum;
  partial[terms.at + 1] = (u32)(sum >> 32);
}
