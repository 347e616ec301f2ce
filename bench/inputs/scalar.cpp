#include "inputs/scalar.h"

#include <algorithm>
#include <cmath>

#include "inputs/parallel.h"

namespace rb {
namespace {

// Adding a large power of two leaves the rounded mantissa in the sum's low bits. Unlike shifts
// and masks, this vectorises.
template <Type type>
std::uint16_t narrowed(double number) {
  constexpr Format kFormat = format_of(type);
  constexpr std::int64_t kLeast = 1024 - kFormat.bias();
  const auto bits = std::bit_cast<std::uint64_t>(number);
  const auto exponent = std::max(static_cast<std::int64_t>((bits >> 52) & 0x7ff), kLeast);
  const auto large = std::bit_cast<double>((exponent + 52 - kFormat.fraction_bits) << 52);
  const auto mantissa = std::bit_cast<std::uint64_t>(std::fabs(number) + large);
  return static_cast<std::uint16_t>(((bits >> 63) << 15) + mantissa +
                                    ((exponent - kLeast) << kFormat.fraction_bits));
}

template <class From, class Convert>
void store_each(std::span<const From> from, std::byte* out, Convert convert) {
  vectorised([=] {
    for (std::size_t i = 0; i < from.size(); ++i) store(out, i, convert(from[i]));
  });
}

// An inexact result gets an odd last bit, which keeps a second rounding from seeing a false tie.
double rounded_to_odd(long double number) {
  const auto nearest = static_cast<double>(number);
  if (nearest == number || !std::isfinite(nearest)) return nearest;
  const std::uint64_t overshoot = std::fabs(nearest) > std::fabs(number) ? 1 : 0;
  return std::bit_cast<double>((std::bit_cast<std::uint64_t>(nearest) - overshoot) | 1);
}

template <class T>
bool store_scalar(long double number, std::byte* out) {
  const auto keep = [&](T scalar, double value) {
    store(out, 0, scalar);
    return std::isfinite(value) || !std::isfinite(number);
  };
  if constexpr (std::is_integral_v<T>) {
    using Limits = std::numeric_limits<T>;
    if (!(number >= Limits::min() && number <= Limits::max())) return false;
    store(out, 0, static_cast<T>(number));
    return static_cast<T>(number) == number;
  } else if constexpr (std::is_floating_point_v<T>) {
    return keep(static_cast<T>(number), static_cast<T>(number));
  } else {
    // Past the largest finite number come the bits of infinity, and then those of NaN.
    constexpr Type kType = std::is_same_v<T, F16> ? Type::f16 : Type::bf16;
    const double beyond = std::ldexp(2, format_of(kType).bias());
    const double odd = rounded_to_odd(number);
    const T half{narrowed<kType>(std::isnan(odd) ? std::copysign(1.5 * beyond, odd)
                                                 : std::clamp(odd, -beyond, beyond))};
    return keep(half, to_float(half));
  }
}

}  // namespace

void store_scalars(Type type, std::span<const double> numbers, std::byte* out) {
  switch (scalar_of(type)) {
    case Type::f16:
      return store_each(numbers, out, [](double number) { return narrowed<Type::f16>(number); });
    case Type::bf16:
      return store_each(numbers, out, [](double number) { return narrowed<Type::bf16>(number); });
    case Type::f32:
      return store_each(numbers, out, [](double number) { return static_cast<float>(number); });
    default:
      std::ranges::copy(std::as_bytes(numbers), out);
  }
}

void store_scalars(Type type, std::span<const std::uint64_t> words, std::byte* out) {
  switch (info(scalar_of(type)).bytes) {
    case 2:
      return store_each(words, out, [](auto word) { return static_cast<std::uint16_t>(word); });
    case 4:
      return store_each(words, out, [](auto word) { return static_cast<std::uint32_t>(word); });
    default:
      std::ranges::copy(std::as_bytes(words), out);
  }
}

bool store_number(Number number, Type type, std::byte* out) {
  return visit(type, [&](auto tag) {
    using T = Stored<scalar_of(tag())>;
    return store_scalar<T>(number.re, out) &&
           (is_complex(tag()) ? store_scalar<T>(number.im, out + sizeof(T)) : number.im == 0);
  });
}

}  // namespace rb
