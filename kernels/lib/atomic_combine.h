// The operator's atomic form: combines a value into a cell that other items are combining into.
// The includer defines SPACE (GLOBAL or LOCAL) and the names add_in_space and combine_in_space,
// once for each space that it needs.

//@ needs HAS_ATOMICS_64 || !IS_64_BIT | the device has no 64-bit atomics

#if IS_64_BIT
#define atomic_add_word atomic_add_64
#define atomic_and_word atomic_and_64
#define atomic_or_word atomic_or_64
#define atomic_xor_word atomic_xor_64
#define atomic_max_word atomic_max_64
#define atomic_cas_word atomic_cas_64
#else
#define atomic_add_word atomic_add_32
#define atomic_and_word atomic_and_32
#define atomic_or_word atomic_or_32
#define atomic_xor_word atomic_xor_32
#define atomic_max_word atomic_max_32
#define atomic_cas_word atomic_cas_32
#endif

#if IS_ADDITIVE || IS_NORM || IS_MEAN
FUNC void add_in_space(volatile SPACE Number* cell, Number term) {
#if IS_INTEGER
  //@ note atomic | native
  atomic_add_word(cell, term);
#elif IS_CUDA && HAS_FLOAT_ATOMICS
  //@ note atomic | native
  atomic_add_32(cell, term);
#elif SPACE_IS_GLOBAL && HAS_FLOAT_ATOMICS
  //@ note atomic | native
  native_add(cell, term);
#else
  //@ note atomic | compare-and-swap
  // OpenCL has no float atomics. The first guess is a constant: a plain read would be a race.
  Word seen = 0;
  Word guess;
  do {
    guess = seen;
    const Word sum = bits_of(number_of_bits(guess) + term);
    seen = atomic_cas_word((volatile SPACE Word*)cell, guess, sum);
  } while (seen != guess);
#endif
}
#if HAS_FLOAT_ATOMICS && !IS_INTEGER && !IS_64_BIT
//@ note subnormals | flushed by the native atomic add
#endif
#endif

#if IS_POSITION
//@ needs n < 4294967295 | an atomic holds a 32-bit index
//@ note atomic | compare-and-swap

// A key and a place do not fit one atomic, but the place alone will do: the input gives its key.
FUNC void combine_in_space(volatile SPACE Acc* cell, Acc value, Arrays in) {
  u32 holder = 0;
  while (beats(value, holder == 0 ? identity() : fetch(in, holder - 1))) {
    const u32 seen = atomic_cas_32((volatile SPACE u32*)&cell->place, holder, (u32)value.place);
    if (seen == holder) break;
    holder = seen;
  }
}
#else
FUNC void combine_in_space(volatile SPACE Acc* cell, Acc value, Arrays in) {
#if IS_ADDITIVE
  add_in_space(cell, value);
#elif IS_NORM
  if (value.small != 0) add_in_space(&cell->small, value.small);
  if (value.medium != 0) add_in_space(&cell->medium, value.medium);
  if (value.large != 0) add_in_space(&cell->large, value.large);
#elif IS_MEAN
  //@ needs HAS_ATOMICS_64 | the device has no 64-bit atomics
  if (value.sum != 0) add_in_space(&cell->sum, value.sum);
  if (value.large != 0) add_in_space(&cell->large, value.large);
  atomic_add_64(&cell->count, value.count);
#elif IS_EXTREME
  //@ note atomic | native
  atomic_max_word(cell, value);
#elif IS_BITWISE
  //@ note atomic | native
  ATOMIC_BITWISE(cell, value);
#else
  //@ needs 0 | the operator has no atomic form
#endif
}
#endif

#undef SPACE
#undef SPACE_IS_GLOBAL
#undef add_in_space
#undef combine_in_space
