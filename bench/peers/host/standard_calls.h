#pragma once

#include <cstddef>
#include <cstdint>

#include "peers/peers.h"

namespace rb::host {

// Returns the bits of the answer.
using StandardCall = std::uint64_t (*)(const std::byte* x, const std::byte* y, std::size_t n);

// standard_calls.cpp is compiled once for each of these, as its user would compile it with -march.
// They return null for an operator or type that the standard library does not offer.
StandardCall baseline_call(Algorithm algorithm, Op op, Type type);
StandardCall avx2_call(Algorithm algorithm, Op op, Type type);
StandardCall avx512_call(Algorithm algorithm, Op op, Type type);

}  // namespace rb::host
