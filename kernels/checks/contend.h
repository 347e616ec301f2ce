// Included once for each address space, with SPACE and IN_SPACE(name) set.

FUNC Word IN_SPACE(apply)(u32 operation, volatile SPACE Word* cell, Word operand, Word guess) {
  volatile SPACE Signed* signed_cell = (volatile SPACE Signed*)cell;
  switch (operation) {
    case DO_INC:
      return SIZED(atomic_inc)(cell);
    case DO_DEC:
      return SIZED(atomic_dec)(cell);
    case DO_ADD:
      return SIZED(atomic_add)(cell, operand);
    case DO_SUB:
      return SIZED(atomic_sub)(cell, operand);
    case DO_AND:
      return SIZED(atomic_and)(cell, operand);
    case DO_OR:
      return SIZED(atomic_or)(cell, operand);
    case DO_XOR:
      return SIZED(atomic_xor)(cell, operand);
    case DO_MIN_SIGNED:
      return (Word)SIZED(atomic_min)(signed_cell, (Signed)operand);
    case DO_MAX_SIGNED:
      return (Word)SIZED(atomic_max)(signed_cell, (Signed)operand);
    case DO_MIN_UNSIGNED:
      return SIZED(atomic_min)(cell, operand);
    case DO_MAX_UNSIGNED:
      return SIZED(atomic_max)(cell, operand);
    case DO_XCHG:
      return SIZED(atomic_swap)(cell, operand);
    default:
      return SIZED(atomic_cas)(cell, guess, operand);
  }
}

// Every item visits every cell TRIES times, and records what it found there. Compare-and-swap
// guesses zero, then what it last saw: it both fails and succeeds, with no loop that could hang.
FUNC void IN_SPACE(contend)(u32 operation, volatile SPACE Word* cells, const GLOBAL Word* operands,
                            GLOBAL Word* found) {
  for (u32 cell = 0; cell < CELLS; ++cell) {
    const u32 first = (cell * group_count() * GROUP_SIZE + item_id()) * TRIES;
    Word seen = 0;
    for (u32 call = first; call < first + TRIES; ++call) {
      seen = IN_SPACE(apply)(operation, cells + cell, operands[call], seen);
      found[call] = seen;
    }
  }
}
