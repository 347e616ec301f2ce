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
//@ let dividing = min(widest, width % 8 == 0 ? 8 : width % 4 == 0 ? 4 : width % 2 == 0 ? 2 : 1)
// The bands for whose partials there is memory.
//@ let affordable = (n * ELEMENT_BYTES / 32 + 16777216) / (outputs * ACC_BYTES)

// This many rows are a whole number of the widest loads. In a stack of matrices, no load crosses
// rows.
//@ let is_tall = length * width >= 16 * GROUP_SIZE && length >= 32 * widest && affordable >= widest
//@ let together = outputs == width && is_tall ? widest / dividing : 1
//@ let VECTOR_WIDTH = dividing * together
//@ let LOADS_CROSS_ROWS = together > 1
//@ let SLOTS = GROUP_SIZE * VECTOR_WIDTH
//@ let LOADS = max(1, min(min(16, power_of_two_above(length)), IN_FLIGHT / (VECTOR_WIDTH * ELEMENT_BYTES)))
//@ let is_narrow = outputs == width && width * max(4, together) <= SLOTS && length * width >= 16 * GROUP_SIZE
//@ let PHASES = is_narrow ? 1 : together

// A small input takes fewer steps, so that it still fills the device.
//@ let steps = max(LOADS, min(ITEM_BYTES / (VECTOR_WIDTH * ELEMENT_BYTES), n / (SLOTS * UNITS * 2)))
//@ let deepest = max(1, SLOTS / power_of_two_above(max(VECTOR_WIDTH, STRIP_BYTES / ELEMENT_BYTES)))
//@ let depth = is_narrow ? SLOTS / width / together * together : min(deepest, power_of_two_above(ceil_div(length, steps * PHASES)))
//@ let strip = is_narrow ? width : SLOTS / depth
//@ let step = depth * PHASES
//@ let band_length = step * ceil_div(length, step * max(1, min(affordable / PHASES, ceil_div(length, step * steps))))
//@ let bands = ceil_div(length, band_length) * PHASES
