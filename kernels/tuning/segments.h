// The parameters of strategies/segments/tuned.cl, measured on an H100: default | candidates |
// meaning.

//@ let VECTOR_WIDTH = 16 / ELEMENT_BYTES
// A small accumulator leaves registers for more items, which hide each other's waits.
//@ let is_light = ACC_BYTES <= (IS_64_BIT ? 8 : 4) && INPUTS == 1 && MAX_GROUP_SIZE >= 256 && LOCAL_BYTES >= 49152
//@ param GROUP_SIZE = is_light ? 256 : min(128, MAX_GROUP_SIZE) | 128 256 | items in a work-group
//@ param GROUPS_AT_ONCE = is_light ? 6 : 8 | 4 6 8 | work-groups that a compute unit must hold
//@ param LOADS = is_light ? 6 : 8 / INPUTS | 4 6 8 | loads of elements in flight
//@ param OFFSET_LOADS = is_light ? 6 : 4 | 2 4 6 8 | loads of offsets in flight
//@ param PACKS = 2 | 1 2 4 | that an item reads at once from local memory
//@ param SHORT_PIECE = 21 | 13 21 37 | the most elements that one item takes
//@ param SMALL_TEAM = min(IS_64_BIT && !is_light ? 8 : 4, GROUP_SIZE) | 4 8 | items that share a middling piece
//@ param MIDDLING_PIECE = is_light ? 128 : 256 | 128 256 | the most elements that they take
