// The parameters of strategies/tuned.cl, by class of device: default | candidates | meaning.

#if IS_NVIDIA_GPU
// Measured on an H100. One work-group takes up to 64 KiB, since a second costs a trip through
// memory. Beyond that there are 32 work-groups of growing size, and then many of 512 items, which
// keep every unit busy to the end. NVIDIA's OpenCL allows only 256, which more loads make up for.
//@ let fitting = power_of_two_above(ceil_div(n * ELEMENT_BYTES, 64))
//@ let suited = fitting <= (IS_POSITION ? 256 : 1024) ? max(64, fitting) : max(128, min(512, fitting / 32))
//@ let allowed = min(IS_CUDA ? 1024 : 256, MAX_GROUP_SIZE)
//@ param GROUP_SIZE = min(suited, allowed) | 128 256 512 1024 | items in a work-group
//@ param LOADS = INPUTS == 1 && suited > allowed ? 8 : 4 | 1 2 4 8 | loads in flight
//@ param GROUPS_PER_UNIT = 32 | 8 16 32 64 | work-groups for each compute unit
#else
//@ param GROUP_SIZE = min(256, MAX_GROUP_SIZE) | 64 128 256 512 | items in a work-group
//@ param LOADS = 4 | 1 2 4 8 | loads in flight
//@ param GROUPS_PER_UNIT = 8 | 2 4 8 16 | work-groups for each compute unit
#endif

//@ param VECTOR_WIDTH = 16 / ELEMENT_BYTES | 1 2 4 8 | elements in one load
//@ let MOST_ELEMENTS = IS_VARIANCE || IS_LOGSUMEXP ? 512 : 8192

#if HAS_GROUP_WAIT && HAS_ATOMICS_64 && UNITS > 1
//@ param FINISH = mailbox | mailbox ticket launch | how the partials meet
#else
//@ param FINISH = launch | mailbox ticket launch | how the partials meet
#endif
