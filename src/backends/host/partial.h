#pragma once

#include <memory>

#include "backends/host/kernels.h"
#include "backends/host/reader.h"
#include "core/problem.h"
#include "core/value.h"

namespace rb::host {

// The reduction of one share of the input. It has cache lines of its own, so that threads do not
// take them from one another.
class alignas(2 * kLineBytes) Partial {
 public:
  explicit Partial(const Problem& problem) : reader(problem) {}
  virtual ~Partial() = default;

  // Starts afresh with the elements in `range`, which may be empty.
  virtual void reduce(Range range) = 0;
  // Takes in a partial of the same class, whose elements come later.
  virtual void merge(const Partial& later) = 0;
  [[nodiscard]] virtual Value finish() const = 0;

  Reader reader;
};

using PartialPtr = std::unique_ptr<Partial>;

// `number`, rounded to f32 or f64.
template <class Real>
Value real_value(Type type, Real number) {
  return type == Type::f32 ? Value::of(type, static_cast<float>(number))
                           : Value::of(type, static_cast<double>(number));
}

}  // namespace rb::host
