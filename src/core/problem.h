#pragma once

#include <cstdint>

#include "core/operator.h"
#include "core/type.h"

namespace rb {

// What a strategy is asked to compute.
struct Problem {
  Op op = Op::sum;
  Type type = Type::f32;
  Geometry geometry;
  bool widened = false;  // a sum whose elements are first converted to 64 bits

  // Of a whole array: element i is x[offset + i * stride].
  [[nodiscard]] std::uint64_t n() const { return geometry.reduced().front().extent; }
  [[nodiscard]] std::uint64_t stride() const { return geometry.reduced().front().stride; }
  [[nodiscard]] std::uint64_t offset() const { return geometry.offset(); }
  // The length of one input array, with the elements that offset and stride pass over.
  [[nodiscard]] std::uint64_t extent() const {
    return n() == 0 ? offset() : offset() + (n() - 1) * stride() + 1;
  }
  [[nodiscard]] Problem resized(std::uint64_t count) const {
    return {op, type, {count, static_cast<std::int64_t>(stride()), offset()}, widened};
  }

  // The input bytes that any strategy must read.
  [[nodiscard]] std::uint64_t bytes() const { return n() * info(type).bytes * info(op).inputs(); }
  // The type of the elements as the operator sees them.
  [[nodiscard]] Type working_type() const { return widened ? widest(type) : type; }
  [[nodiscard]] Type result_type() const { return rb::result_type(op, working_type()); }

  friend bool operator==(const Problem&, const Problem&) = default;
};

constexpr std::uint64_t ceil_div(std::uint64_t a, std::uint64_t b) { return (a + b - 1) / b; }

}  // namespace rb
