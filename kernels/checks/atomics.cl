// Every atomic of one width, under contention. The operation is an argument, so that two kernels
// serve them all. The host supplies GROUP_SIZE, CELLS, TRIES and the DO_ numbers.
#include "checks/spellings.h"

#if TYPE_U64
typedef u64 Word;
typedef i64 Signed;
#define SIZED(name) name##_64
#else
typedef u32 Word;
typedef i32 Signed;
#define SIZED(name) name##_32
#endif

#define SPACE GLOBAL
#define IN_SPACE(name) name##_global
#include "checks/contend.h"
#undef SPACE
#undef IN_SPACE
#define SPACE LOCAL
#define IN_SPACE(name) name##_local
#include "checks/contend.h"

// All groups share the cells.
KERNEL(GROUP_SIZE)
on_global(GLOBAL Word* cells, const GLOBAL Word* operands, GLOBAL Word* found, u32 operation) {
  contend_global(operation, cells, operands, found);
}

// Each group has cells of its own, which it works on in local memory.
KERNEL(GROUP_SIZE)
on_local(GLOBAL Word* cells, const GLOBAL Word* operands, GLOBAL Word* found, u32 operation) {
  GROUP_OWNS Word copies[CELLS];
  for (u32 cell = local_id(); cell < CELLS; cell += GROUP_SIZE) {
    copies[cell] = cells[cell * group_count() + group_id()];
  }
  local_barrier();
  contend_local(operation, copies, operands, found);
  local_barrier();
  for (u32 cell = local_id(); cell < CELLS; cell += GROUP_SIZE) {
    cells[cell * group_count() + group_id()] = copies[cell];
  }
}
