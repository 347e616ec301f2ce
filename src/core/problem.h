#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/operator.h"
#include "core/type.h"

namespace rb {

// The geometries that have code of their own. Element i of output k is x[offset + ...]:
enum class Form {
  whole,     // i * stride, for the only output
  rows,      // k * length + i
  columns,   // (k / width * length + i) * width + k % width
  segments,  // offsets[k] + i
  general    // whatever the geometry's dimensions say
};

constexpr std::string_view name_of(Form form) {
  constexpr std::array kNames = {"whole", "rows", "columns", "segments", "general"};
  return kNames.at(static_cast<std::size_t>(form));
}

// What a strategy is asked to compute.
struct Problem {
  Op op = Op::sum;
  Type type = Type::f32;
  Geometry geometry;
  bool widened = false;    // a sum whose elements are first converted to 64 bits
  std::uint64_t ddof = 0;  // a variance divides by its count of elements less this

  [[nodiscard]] Form form() const;
  [[nodiscard]] bool is_whole() const { return form() == Form::whole; }
  [[nodiscard]] std::uint64_t outputs() const { return geometry.outputs(); }
  // The elements of one output. Of segments, the most that one can have.
  [[nodiscard]] std::uint64_t length() const;
  // The columns that lie side by side; 1 for any other form.
  [[nodiscard]] std::uint64_t width() const;
  // The elements of all outputs. Of segments, those of the array.
  [[nodiscard]] std::uint64_t n() const;
  // Of a whole array; 1 for any other form.
  [[nodiscard]] std::uint64_t stride() const;
  [[nodiscard]] std::uint64_t offset() const { return geometry.offset(); }
  // The length of one input array, with the elements that offset and strides pass over.
  [[nodiscard]] std::uint64_t extent() const;
  // The same reduction of a whole array of that size.
  [[nodiscard]] Problem resized(std::uint64_t count) const {
    return {op, type, {count, static_cast<std::int64_t>(stride()), offset()}, widened, ddof};
  }

  [[nodiscard]] std::uint64_t element_bytes() const {
    return n() * info(type).bytes * info(op).inputs();
  }
  [[nodiscard]] std::uint64_t offsets_bytes() const;
  [[nodiscard]] std::uint64_t output_bytes() const { return outputs() * info(result_type()).bytes; }
  // What any strategy must read and write. A whole array's one output does not count.
  [[nodiscard]] std::uint64_t bytes() const {
    return element_bytes() + (is_whole() ? 0 : offsets_bytes() + output_bytes());
  }
  // The type of the elements as the operator sees them.
  [[nodiscard]] Type working_type() const { return widened ? widest(type) : type; }
  [[nodiscard]] Type result_type() const { return rb::result_type(op, working_type()); }

  friend bool operator==(const Problem&, const Problem&) = default;
};

constexpr std::uint64_t ceil_div(std::uint64_t a, std::uint64_t b) { return (a + b - 1) / b; }

}  // namespace rb
