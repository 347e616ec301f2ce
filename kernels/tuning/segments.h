// The parameters of strategies/segments/tuned.cl, measured on an H100: default | candidates |
// meaning.

//@ let VECTOR_WIDTH = 16 / ELEMENT_BYTES
//@ param GROUP_SIZE = min(128, MAX_GROUP_SIZE) | 64 128 256 | items in a work-group
//@ param LOADS = 8 / INPUTS | 2 4 8 | loads of elements in flight
//@ param OFFSET_LOADS = 4 | 2 4 8 | loads of offsets in flight
//@ param GROUPS_AT_ONCE = 8 | 4 6 8 10 | work-groups that a compute unit must hold
//@ param PACKS = 2 | 1 2 4 | that an item reads at once from local memory
//@ param USUAL_RUN = 32 | 8 16 32 | the most elements of an average piece for each item
//@ param LONG_PIECE = 24 | 16 24 48 | a piece is put off only if it has more elements
