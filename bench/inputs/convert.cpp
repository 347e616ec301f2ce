
#include <bit>
#include <cmath>
#include <cstdint>

#include "inputs/scalar.h"

namespace rb {
namespace {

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
    const double odd = rounded_to_odd(number);
    const T half{std::is_same_v<T, F16> ? to_f16(odd).bits : to_bf16(odd).bits};
    return keep(half, to_float(half));
  }
}

}  // namespace

bool store_number(Number number, Type type, std::byte* out) {
  return visit(type, [&](auto tag) {
    using T = Stored<scalar_of(tag())>;
    return store_scalar<T>(number.re, out) &&
           (is_complex(tag()) ? store_scalar<T>(number.im, out + sizeof(T)) : number.im == 0);
  });
}

}  // namespace rb
