// What the operators need in order to compile as C++, each inside a struct of its own.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "core/half.h"

namespace rb::dialect {

using u16 = std::uint16_t;
using i32 = std::int32_t;
using u32 = std::uint32_t;
using i64 = std::int64_t;
using u64 = std::uint64_t;
using f32 = float;
using f64 = double;

using std::exp;
using std::fabs;
using std::log1p;
using std::sqrt;

inline u32 bits_of_f32(f32 x) { return std::bit_cast<u32>(x); }
inline u64 bits_of_f64(f64 x) { return std::bit_cast<u64>(x); }
inline f32 f32_of_bits(u32 x) { return std::bit_cast<f32>(x); }
inline f64 f64_of_bits(u64 x) { return std::bit_cast<f64>(x); }
inline f32 f32_of_f16(u16 x) { return to_float(F16{x}); }

}  // namespace rb::dialect
