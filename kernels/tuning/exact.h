// The parameters of strategies/exact.cl, by class of device: default | candidates | meaning.

// An item has 128 bytes of bins, and a work-group should not take all of local memory.
//@ let roomy = max(1, min(256, power_of_two_above(LOCAL_BYTES / 160 + 1) / 2))
//@ param GROUP_SIZE = min(roomy, MAX_GROUP_SIZE) | 128 256 | items in a work-group
//@ param GROUPS_PER_UNIT = 4 | 2 4 8 | work-groups for each compute unit
//@ param VECTOR_WIDTH = 16 / ELEMENT_BYTES | 1 2 4 8 | elements in one load

// NVIDIA's OpenCL needs more loads to keep up.
//@ let held_back = IS_NVIDIA_GPU && !IS_CUDA && INPUTS == 1
//@ param LOADS = HAS_SHORT_TERMS || held_back ? 8 : 4 | 1 2 4 8 | loads in flight
