#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "core/value.h"
#include "oracle/definition.h"

namespace rb {

// The truth about one output.
struct Expected {
  Value value;                // the true result, rounded once
  long double residual = 0;   // the true result minus `value`, where that is finite
  long double magnitude = 0;  // M in docs/verification.md: what rounding errors scale with
  bool has_nan = false;       // some element is a NaN that the operator does not skip
};

// Works out a reduction exactly, from its elements in order, a piece at a time.
class Oracle {
 public:
  using Elements = std::span<const std::byte>;

  virtual ~Oracle() = default;

  // `y` is empty unless the operator takes two arrays.
  virtual void add(Elements x, Elements y) = 0;
  // Takes over the elements that followed, from an oracle for the same reduction.
  virtual void merge(const Oracle& later) = 0;
  [[nodiscard]] virtual Expected finish() const = 0;

  // Many short outputs at once, apart from what was added. Output k is the elements from
  // cuts[k] - cuts[0] up to cuts[k + 1] - cuts[0], and has at most kChunk of them.
  virtual void solve(Elements x, Elements y, std::span<const std::uint64_t> cuts,
                     std::span<Expected> truths) const = 0;
};

std::unique_ptr<Oracle> float_sum_oracle(Op op, Type type, std::uint64_t ddof);
std::unique_ptr<Oracle> logsumexp_oracle(Type type);
std::unique_ptr<Oracle> selecting_oracle(Op op, Type type);
std::unique_ptr<Oracle> integer_oracle(Op op, Type type);

inline std::unique_ptr<Oracle> make_oracle(Op op, Type type, std::uint64_t ddof = 0) {
  if (definition(op).compares()) return selecting_oracle(op, type);
  if (definition(op).answer == Answer::logsumexp) return logsumexp_oracle(type);
  return is_integer(type) ? integer_oracle(op, type) : float_sum_oracle(op, type, ddof);
}

}  // namespace rb
