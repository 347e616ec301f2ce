// The parameters of strategies/exact_cpu.cl: default | candidates | meaning.

//@ param VECTOR_WIDTH = HAS_SHORT_TERMS ? 32 : 4 | 1 4 8 16 32 | neighbouring elements that are summed apart
//@ param LOADS = HAS_SHORT_TERMS ? 8 : 4 | 1 2 4 8 | streams that are read at once
//@ param BLOCK = 8192 | 4096 8192 16384 | elements between additions to the running total
//@ param GROUPS_PER_UNIT = 8 | 1 2 8 32 | chunks for each core
