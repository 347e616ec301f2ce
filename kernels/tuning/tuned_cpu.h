// The parameters of strategies/tuned_cpu.cl: default | candidates | meaning.

// A compiler may reorder integer operations, and so does best with a plain loop. Floats it may not.
//@ let plain = IS_INTEGER || IS_EXTREME || IS_POSITION
//@ param VECTOR_WIDTH = plain ? 1 : IS_64_BIT ? 8 : 16 | 1 4 8 16 | neighbouring elements that are summed apart
//@ param LOADS = plain || INPUTS == 2 ? 4 : 8 | 1 2 4 8 | streams that are read at once
//@ param BLOCK = 16384 | 4096 16384 | elements between additions to the running total
//@ param GROUPS_PER_UNIT = 8 | 1 2 8 32 | chunks for each core

#if HAS_DEVICE_FENCE
//@ param FINISH = ticket | mailbox ticket launch | how the partials meet
#else
//@ param FINISH = launch | mailbox ticket launch | how the partials meet
#endif
