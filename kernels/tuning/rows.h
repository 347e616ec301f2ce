// The parameters of strategies/rows, measured on an H100: default | candidates | meaning.

//@ let VECTOR_WIDTH = 16 / ELEMENT_BYTES
//@ let packs = ceil_div(length, VECTOR_WIDTH)

#if MAX_GROUP_SIZE >= 32
//@ let IS_SHORT = packs <= 128
#else
//@ let IS_SHORT = packs <= MAX_GROUP_SIZE
#endif
#if IS_SHORT
//@ param READ = staged | staged direct | through local memory, or not
#else
//@ param READ = direct | staged direct | through local memory, or not
#endif

#if READ_STAGED
//@ param GROUP_SIZE = min(128, MAX_GROUP_SIZE) | 64 128 256 | items in a work-group
//@ param LOADS = 8 / INPUTS | 2 4 8 | loads in flight

#else
//@ param GROUP_SIZE = min(256, MAX_GROUP_SIZE) | 128 256 512 | items in a work-group
//@ param LOADS = 4 | 2 4 8 | loads in flight
// A team is small enough that folding it is a small part of its work, unless there are too few rows
// to fill the device.
//@ let filling = min(ceil_div(UNITS * 512, outputs), ceil_div(packs, LOADS))
//@ let wanted = power_of_two_above(max(8, max(packs / 16, filling)))
//@ param TEAM = wanted > 64 || packs >= 1024 && ACC_BYTES <= 8 ? GROUP_SIZE : min(min(32, wanted), GROUP_SIZE) | 8 16 32 128 256 512 | items that share a row
//@ param BAND_LOADS = 32 | 16 32 64 | the most loads of one item, unless that would need too many partials
//@ let band_loads = n / VECTOR_WIDTH > UNITS * 4 * TEAM * BAND_LOADS ? BAND_LOADS : min(16, BAND_LOADS)
//@ let longest_band = min(1048576, max(16384 / ELEMENT_BYTES, TEAM * VECTOR_WIDTH * band_loads))
#endif
