#pragma once

#include <cstddef>
#include <limits>

#include "core/type.h"

namespace rb {

// Holds every value of every element type exactly.
using Number = Complex<long double>;
static_assert(std::numeric_limits<long double>::digits >= 64);

// Writes one element, rounding once. False if the number does not fit: beyond the type's range, a
// fraction for an integer type, or complex for a real one.
bool store_number(Number number, Type type, std::byte* out);

}  // namespace rb
