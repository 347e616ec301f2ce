#pragma once

#include <cstdint>

#include "core/operator.h"
#include "core/type.h"

namespace rb {

// One reduction. Element i of an input array x is x[offset + i * stride].
struct Problem {
  Op op = Op::sum;
  Type type = Type::f32;
  std::uint64_t n = 0;
  std::uint64_t stride = 1;
  std::uint64_t offset = 0;

  // The input bytes that any strategy must read.
  [[nodiscard]] std::uint64_t bytes() const;
  // The length of one input array, with the elements that offset and stride pass over.
  [[nodiscard]] std::uint64_t extent() const;
  [[nodiscard]] Type result_type() const { return rb::result_type(op, type); }

  friend bool operator==(const Problem&, const Problem&) = default;
};

constexpr std::uint64_t ceil_div(std::uint64_t a, std::uint64_t b) { return (a + b - 1) / b; }

}  // namespace rb
