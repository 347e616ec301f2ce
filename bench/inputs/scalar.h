#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>

#include "core/type.h"

namespace rb {

constexpr bool is_unsigned(Type type) { return type == Type::u32 || type == Type::u64; }

// The layout of a floating-point scalar.
struct Format {
  int width;
  int fraction_bits;

  [[nodiscard]] constexpr int digits() const { return fraction_bits + 1; }
  [[nodiscard]] constexpr int bias() const { return (1 << (width - fraction_bits - 2)) - 1; }
  [[nodiscard]] constexpr std::uint64_t sign() const { return std::uint64_t{1} << (width - 1); }
  [[nodiscard]] constexpr std::uint64_t infinity() const {
    return sign() - (std::uint64_t{1} << fraction_bits);
  }
};

constexpr Format format_of(Type type) {
  switch (scalar_of(type)) {
    case Type::f16:
      return {16, 10};
    case Type::bf16:
      return {16, 7};
    case Type::f32:
      return {32, 23};
    default:
      return {64, 52};
  }
}

// The unsigned integer as wide as one scalar.
template <Type type>
using Word = std::tuple_element_t<std::countr_zero(info(scalar_of(type)).bytes) - 1,
                                  std::tuple<std::uint16_t, std::uint32_t, std::uint64_t>>;

template <class T>
T load(const std::byte* array, std::size_t index) {
  T item;
  std::memcpy(&item, array + index * sizeof item, sizeof item);
  return item;
}

template <class T>
void store(std::byte* array, std::size_t index, T item) {
  std::memcpy(array + index * sizeof item, &item, sizeof item);
}

// Writes numbers as scalars of a floating-point type, rounding to nearest even. None may be NaN or
// round beyond the type's range.
void store_scalars(Type type, std::span<const double> numbers, std::byte* out);
// Writes the low bits of each word as a scalar of any type.
void store_scalars(Type type, std::span<const std::uint64_t> words, std::byte* out);

// The same number, for |integer| < 2^51. Unlike a cast, it vectorises before AVX-512.
inline double small_to_double(std::uint64_t integer) {
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(0x1.8p52) + integer) - 0x1.8p52;
}

// Holds every value of every element type exactly.
using Number = Complex<long double>;
static_assert(std::numeric_limits<long double>::digits >= 64);

// Writes one element, rounding once. False if the number does not fit: beyond the type's range, a
// fraction for an integer type, or complex for a real one.
bool store_number(Number number, Type type, std::byte* out);

}  // namespace rb
