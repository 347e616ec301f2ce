// A work-group's sum, by the loops that textbooks give. Each has a barrier in a loop beside a
// condition on the item, which some compilers for CPUs get wrong. The host supplies GROUP_SIZE.
#include "checks/spellings.h"

#define SUM_OF_GROUP(loop)                      \
  GROUP_OWNS u32 cells[GROUP_SIZE];             \
  const u32 me = local_id();                    \
  cells[me] = item_id() < n ? x[item_id()] : 0; \
  local_barrier();                              \
  loop if (me == 0) sums[group_id()] = cells[0]

KERNEL(GROUP_SIZE) interleaved(GLOBAL u32* sums, const GLOBAL u32* x, u32 n) {
  SUM_OF_GROUP(for (u32 gap = 1; gap < group_size(); gap *= 2) {
    if (me % (2 * gap) == 0) cells[me] += cells[me + gap];
    local_barrier();
  });
}

KERNEL(GROUP_SIZE) strided(GLOBAL u32* sums, const GLOBAL u32* x, u32 n) {
  SUM_OF_GROUP(for (u32 gap = 1; gap < group_size(); gap *= 2) {
    const u32 at = 2 * gap * me;
    if (at < group_size()) cells[at] += cells[at + gap];
    local_barrier();
  });
}

KERNEL(GROUP_SIZE) sequential(GLOBAL u32* sums, const GLOBAL u32* x, u32 n) {
  SUM_OF_GROUP(for (u32 reach = group_size() / 2; reach > 0; reach /= 2) {
    if (me < reach) cells[me] += cells[me + reach];
    local_barrier();
  });
}
