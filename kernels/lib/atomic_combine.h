// The operator's atomic form: combines a value into a cell that other items are combining into.
// The includer defines SPACE (GLOBAL or LOCAL) and IN_SPACE(name), once for each that it needs.

//@ needs HAS_ATOMICS_64 || !IS_64_BIT | the device has no 64-bit atomics

#ifndef WORD_SIZED
#if IS_64_BIT
#define WORD_SIZED(name) name##_64
#else
#define WORD_SIZED(name) name##_32
#endif
#endif

#if IS_ADDITIVE || IS_NORM
FUNC void IN_SPACE(add)(volatile SPACE Number* cell, Number term) {
#if IS_INTEGER
  //@ note atomic | native
  WORD_SIZED(atomic_add)(cell, term);
#elif IS_CUDA && HAS_FLOAT_ATOMICS
  //@ note atomic | native
  atomic_add_32(cell, term);
#elif SPACE_IS_GLOBAL && HAS_FLOAT_ATOMICS
  //@ note atomic | native
  WORD_SIZED(native_add)(cell, term);
#else
  // OpenCL has no float atomics. The first guess is a constant: a plain read would be a race.
  //@ note atomic | compare-and-swap
  Word seen = 0;
  Word guess;
  do {
    guess = seen;
    const Word sum = bits_of(number_of_bits(guess) + term);
    seen = WORD_SIZED(atomic_cas)((volatile SPACE Word*)cell, guess, sum);
  } while (seen != guess);
#endif
}
#if HAS_FLOAT_ATOMICS && !IS_INTEGER && !IS_64_BIT
//@ note subnormals | flushed by the native atomic add
#endif
#endif

#if IS_POSITION
// A key and a place do not fit one atomic, but the place alone will do: the input gives its key.
//@ needs n < 4294967295 | an atomic holds a 32-bit index
//@ note atomic | compare-and-swap
FUNC void IN_SPACE(combine)(volatile SPACE Acc* cell, Acc value, Arrays in) {
  u32 holder = 0;
  while (beats(value, holder == 0 ? identity() : fetch(in, holder - 1))) {
    const u32 seen = atomic_cas_32((volatile SPACE u32*)&cell->place, holder, (u32)value.place);
    if (seen == holder) break;
    holder = seen;
  }
}
#else
FUNC void IN_SPACE(combine)(volatile SPACE Acc* cell, Acc value, Arrays in) {
#if IS_ADDITIVE
  IN_SPACE(add)(cell, value);
#elif IS_NORM
  if (value.small != 0) IN_SPACE(add)(&cell->small, value.small);
  if (value.medium != 0) IN_SPACE(add)(&cell->medium, value.medium);
  if (value.large != 0) IN_SPACE(add)(&cell->large, value.large);
#elif IS_EXTREME
  //@ note atomic | native
  WORD_SIZED(atomic_max)(cell, value);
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
#undef IN_SPACE
