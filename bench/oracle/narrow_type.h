#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "core/value.h"
#include "inputs/scalar.h"

namespace rb {

// The float type in which a function returns its answers, where that has fewer digits than the
// operator's result type. The answers are widened before they are judged.
using NarrowType = std::optional<Type>;

// The distance between a float type's neighbouring numbers around `number`.
inline double ulp_in(Type type, double number) {
  const Format format = format_of(type);
  const int exponent = std::clamp(std::ilogb(number), 1 - format.bias(), format.bias());
  return std::ldexp(1, exponent - format.fraction_bits);
}

// What is left of a float once it has been stored in the narrow type.
inline Value rounded_to(Type narrow, Value value) {
  std::array<std::byte, sizeof(float)> stored{};
  store_number({value.to_double(), 0}, narrow, stored.data());
  return Value::rounded(value.type, narrow == Type::f16    ? to_float(load<F16>(stored.data(), 0))
                                    : narrow == Type::bf16 ? to_float(load<BF16>(stored.data(), 0))
                                                           : load<float>(stored.data(), 0));
}

}  // namespace rb
