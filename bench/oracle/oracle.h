#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "core/value.h"
#include "oracle/definition.h"

namespace rb {

// The truth about one input.
struct Expected {
  Value value;                // the true result, rounded once
  long double residual = 0;   // the true result minus `value`, where that is finite
  long double magnitude = 0;  // the same reduction over the magnitudes of the terms
  bool has_nan = false;       // some element is NaN
};

// Works out a reduction exactly, from its elements in order, a piece at a time.
class Oracle {
 public:
  virtual ~Oracle() = default;

  // `y` is empty unless the operator takes two arrays.
  virtual void add(std::span<const std::byte> x, std::span<const std::byte> y) = 0;
  [[nodiscard]] virtual Expected finish() = 0;
};

std::unique_ptr<Oracle> float_sum_oracle(Op op, Type type);
std::unique_ptr<Oracle> selecting_oracle(Op op, Type type);
std::unique_ptr<Oracle> integer_oracle(Op op, Type type);

inline std::unique_ptr<Oracle> make_oracle(Op op, Type type) {
  if (definition(op).compares()) return selecting_oracle(op, type);
  return is_integer(type) ? integer_oracle(op, type) : float_sum_oracle(op, type);
}

}  // namespace rb
