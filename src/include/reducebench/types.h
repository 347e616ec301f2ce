#pragma once

#include <complex>
#include <cstdint>
#include <optional>
#include <type_traits>

namespace reducebench {

enum class Backend { host, opencl, cuda };

enum class Type { i32, u32, i64, u64, f16, bf16, f32, f64, c64, c128 };

enum class Op {
  sum,
  dot,
  sumsq,
  asum,
  nrm2,
  min,
  max,
  argmin,
  argmax,
  iamax,
  iamax_last,
  bit_and,
  bit_or,
  bit_xor,
  mean,
  var,
  std,
  logsumexp,
  nansum,
  nanmean,
  nanvar,
  nanstd,
  nanmin,
  nanmax
};

// The element type that T stands for. Empty for any other T, such as a vendor's half or std::byte.
template <class T>
constexpr std::optional<Type> type_of() {
  if constexpr (std::is_same_v<T, float>) return Type::f32;
  if constexpr (std::is_same_v<T, double>) return Type::f64;
  if constexpr (std::is_same_v<T, std::complex<float>>) return Type::c64;
  if constexpr (std::is_same_v<T, std::complex<double>>) return Type::c128;
  if constexpr (std::is_integral_v<T>) {
    if (sizeof(T) == 4) return std::is_signed_v<T> ? Type::i32 : Type::u32;
    if (sizeof(T) == 8) return std::is_signed_v<T> ? Type::i64 : Type::u64;
  }
  return std::nullopt;
}

}  // namespace reducebench
