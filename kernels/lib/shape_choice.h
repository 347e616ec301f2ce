// How the fast strategies share out the input.
//   chunks  a CPU: one item a group, reading one contiguous chunk, with no barrier
//   grid    a GPU: neighbouring items read neighbouring 16 bytes, several loads at a time
#pragma once

#if HAS_SERIAL_ITEMS
//@ param SHAPE = chunks | chunks grid | how the input is shared out
#else
//@ param SHAPE = grid | chunks grid | how the input is shared out
#endif
