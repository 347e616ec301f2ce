// The parameters of strategies/columns/tuned.cl, measured on an H100: default | candidates |
// meaning.

//@ param GROUP_SIZE = min(256, MAX_GROUP_SIZE) | 128 256 512 | items in a work-group
//@ needs GROUP_SIZE == power_of_two_above(GROUP_SIZE) | GROUP_SIZE must be a power of two
//@ param IN_FLIGHT = 64 | 32 64 128 | bytes that an item loads at once, if its loads are wide
//@ param ITEM_BYTES = 2048 | 512 1024 2048 4096 | that an item reads in all
//@ param STRIP_BYTES = 512 | 256 512 1024 4096 | the narrowest strip of a wide matrix

// A load is as wide as the alignment allows, and as there is room for its slots: in registers and
// in local memory.
//@ let room = min(128, LOCAL_BYTES / GROUP_SIZE) / ACC_BYTES
//@ needs room > 0 | the slots do not fit in local memory
//@ let widest = IS_ALIGNED ? min(16 / ELEMENT_BYTES, power_of_two_above(max(1, room) + 1) / 2) : 1
//@ let is_narrow = width <= GROUP_SIZE * (outputs == width ? widest : 1) / 4 && length * width >= 16 * GROUP_SIZE
//@ let dividing = min(widest, width % 8 == 0 ? 8 : width % 4 == 0 ? 4 : width % 2 == 0 ? 2 : 1)
//@ let VECTOR_WIDTH = is_narrow && outputs == width && width <= GROUP_SIZE * dividing ? widest : dividing
//@ let LOADS_CROSS_ROWS = VECTOR_WIDTH > dividing
//@ let SLOTS = GROUP_SIZE * VECTOR_WIDTH
//@ let LOADS = max(1, min(32, IN_FLIGHT / (VECTOR_WIDTH * ELEMENT_BYTES)))

// A small input takes fewer steps, so that it still fills the device.
//@ let steps = max(LOADS, min(ITEM_BYTES / (VECTOR_WIDTH * ELEMENT_BYTES), n / (SLOTS * UNITS * 2)))
//@ let deepest = max(1, SLOTS / power_of_two_above(max(VECTOR_WIDTH, STRIP_BYTES / ELEMENT_BYTES)))
// A step of a narrow matrix is a whole number of loads.
//@ let together = VECTOR_WIDTH / dividing
//@ let depth = is_narrow ? SLOTS / width / together * together : min(deepest, power_of_two_above(ceil_div(length, steps)))
//@ let strip = is_narrow ? width : SLOTS / depth
//@ let affordable = (n * ELEMENT_BYTES / 32 + 16777216) / (outputs * ACC_BYTES)
//@ let bands = max(1, min(affordable, ceil_div(length, depth * steps)))
//@ let band_length = ceil_div(length, bands * depth) * depth
//@ let bands = ceil_div(length, band_length)
