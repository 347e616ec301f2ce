// The processor's inexact flag, which any floating-point operation that rounds raises. A compiler
// may move arithmetic past these functions, but not out of a call through a pointer.
#pragma once

#include <cfenv>

#include "core/made_once.h"

namespace rb::host {

#ifdef __x86_64__
// Only the vector unit's flag: the standard functions take far longer, over the x87's too.
inline bool rounding_happened() { return (__builtin_ia32_stmxcsr() & FE_INEXACT) != 0; }
inline void clear_inexact() { __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() & ~FE_INEXACT); }
#else
inline bool rounding_happened() { return std::fetestexcept(FE_INEXACT) != 0; }
inline void clear_inexact() { std::feclearexcept(FE_INEXACT); }
#endif

inline void forget_rounding() {
  if (rounding_happened()) clear_inexact();  // clearing costs far more than testing
}

// Valgrind and some emulators never raise the flag.
inline bool inexact_flag_works() {
  return made_once([] {
    forget_rounding();
    volatile double third = 1;
    third = third / 3;
    return rounding_happened();
  });
}

}  // namespace rb::host
