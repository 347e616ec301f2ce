#pragma once

#include <bit>
#include <cstdint>

namespace rb {

// The 16-bit storage formats. Widening them is exact.
struct F16 {
  std::uint16_t bits;
};
struct BF16 {
  std::uint16_t bits;
};

inline float to_float(BF16 x) { return std::bit_cast<float>(std::uint32_t{x.bits} << 16); }

inline float to_float(F16 x) {
  const std::uint32_t sign = (x.bits & 0x8000U) << 16;
  const std::uint32_t magnitude = x.bits & 0x7fffU;
  const std::uint32_t subnormal =
      std::bit_cast<std::uint32_t>(static_cast<float>(static_cast<int>(magnitude)) * 0x1p-24F);
  const std::uint32_t rebias = magnitude >= 0x7c00U ? 224U << 23 : 112U << 23;
  return std::bit_cast<float>(sign | (magnitude < 0x400U ? subnormal : (magnitude << 13) + rebias));
}

}  // namespace rb
