// The parameters of strategies/tuned_cpu.cl: default | candidates | meaning.

// A step takes at least a cache line from each stream, since streams evict one another's lines.
//@ param VECTOR_WIDTH = max(16, 64 / ELEMENT_BYTES) | 4 8 16 32 | neighbouring elements that are folded apart
// The exponentials of one stream already fill the registers.
//@ param LOADS = IS_LOGSUMEXP ? 1 : 4 / INPUTS | 1 2 4 8 | streams that are read at once from each input
//@ param BLOCK = 16384 / INPUTS | 4096 8192 16384 | elements between additions to the running total
//@ param GROUPS_PER_UNIT = 8 | 1 2 8 32 | chunks for each core

#if HAS_DEVICE_FENCE
//@ param FINISH = ticket | mailbox ticket launch | how the partials meet
#else
//@ param FINISH = launch | mailbox ticket launch | how the partials meet
#endif
