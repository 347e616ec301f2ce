#pragma once

#include <cstdint>

#include "core/value.h"

namespace rb {

// Outputs are filled with this word before each call. It is a NaN as f32 and, twice over, as f64.
inline constexpr std::uint32_t kPoisonWord = 0xfff5a5a5;
inline constexpr std::uint64_t kPoisonBits = std::uint64_t{kPoisonWord} << 32 | kPoisonWord;
inline constexpr Value kPoison{Type::u32, kPoisonWord};

inline bool is_poison(Value value) {
  return value.bits == (info(value.type).bytes == 4 ? kPoisonWord : kPoisonBits);
}

}  // namespace rb
