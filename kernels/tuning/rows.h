// The parameters of strategies/rows, measured on an H100: default | candidates | meaning.

//@ let VECTOR_WIDTH = 16 / ELEMENT_BYTES
//@ let packs = ceil_div(length, VECTOR_WIDTH)
// Such an accumulator is cheap to fold, so more items can share a row.
//@ let is_light = ACC_BYTES <= (IS_64_BIT ? 8 : 4)
//@ let is_small = n * ELEMENT_BYTES <= 16777216

//@ let IS_TINY = length < 8
//@ let IS_SHORT = packs <= min(32, MAX_GROUP_SIZE) * (is_light ? 8 / INPUTS : 2)
#if IS_TINY
//@ param READ = cached | cached staged direct | through the cache, through local memory, or neither
#elif IS_SHORT
//@ param READ = staged | staged direct | through local memory, or not
#else
//@ param READ = direct | staged direct | through local memory, or not
#endif

#if READ_CACHED
//@ param GROUP_SIZE = min(256, MAX_GROUP_SIZE) | 128 256 | items in a work-group
//@ param LOADS = length * ELEMENT_BYTES <= 4 ? 4 : 2 | 2 4 8 | rows in flight

#elif READ_STAGED
//@ let is_shallow = is_light && packs <= 32 && MAX_GROUP_SIZE >= 256
//@ param GROUP_SIZE = is_shallow ? 256 : min(128, MAX_GROUP_SIZE) | 64 128 256 | items in a work-group
//@ param LOADS = (!is_shallow ? 8 : n * ELEMENT_BYTES <= 4194304 ? 2 : 4) / INPUTS | 2 4 8 | loads in flight

#else
// In a small input, a large work-group can save the second launch.
//@ let suited = !is_light ? 256 : packs <= 2048 ? 128 : is_small && packs > 4096 ? 1024 : packs >= 32768 ? 512 : 256
//@ param GROUP_SIZE = min(suited, MAX_GROUP_SIZE) | 128 256 512 1024 | items in a work-group
//@ param LOADS = 4 | 2 4 8 | loads in flight
// A team is small enough that folding it is a small part of its work, unless there are too few rows
// to fill the device.
//@ let filling = min(ceil_div(UNITS * 512, outputs), ceil_div(packs, LOADS))
//@ let wanted = power_of_two_above(max(8, max(packs / (is_light ? 8 : 16), filling)))
//@ param TEAM = wanted > 64 ? GROUP_SIZE : min(min(32, wanted), GROUP_SIZE) | 8 16 32 128 256 512 | items that share a row
//@ param BAND_LOADS = is_small ? 16 : is_light ? 8 : 32 | 8 16 32 64 | loads of one item in a band
//@ let usual_band = min(1048576, max(32768 / ELEMENT_BYTES, TEAM * VECTOR_WIDTH * BAND_LOADS))
#endif
