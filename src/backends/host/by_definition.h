#pragma once

#include <array>
#include <bit>

#include "backends/host/threaded_reducer.h"
#include "jit/scalar_operator.h"

namespace rb::host {

// An operator's own definition, from kernels/ops, applied in f64 an element at a time. The pieces
// are combined in pairs, so the error grows only with the logarithm of their number.
template <Op op>
class ByDefinition : public Method {
  using Definition = ScalarOperator<op, Type::f64>;

 public:
  using Partial = typename Definition::Acc;

  explicit ByDefinition(const Problem& problem)
      : type_(problem.result_type()), ddof_(problem.ddof) {}

  static ReadAs reads(const Problem& /*problem*/) { return {Type::f64}; }

  static Partial reduce(const Reader& reader, Range range, std::byte* /*scratch*/) {
    std::array<Partial, 64> waiting;  // each for twice as many pieces as the next, or more
    std::size_t depth = 0;
    std::uint64_t pieces = 0;
    const auto add_piece = [&](const Piece& piece) {
      Partial total = Definition::identity();
      for (const double x : piece.xs<double>()) {
        total = Definition::combine(total, Definition::lift(x, x, 0));
      }
      for (int pairs = std::countr_zero(++pieces); pairs > 0; --pairs) {
        total = Definition::combine(waiting[--depth], total);
      }
      waiting[depth++] = total;
    };
    reader.walk(
        range, false, [](const Tile&) {}, add_piece);
    Partial total = Definition::identity();
    while (depth > 0) total = Definition::combine(waiting[--depth], total);
    return total;
  }

  static void merge(const Reader& /*reader*/, Partial& total, const Partial& later) {
    total = Definition::combine(total, later);
  }

  [[nodiscard]] Value finish(const Partial& total) const {
    return Value::rounded(type_, finished<Definition>(total, ddof_));
  }

 private:
  Type type_;
  std::uint64_t ddof_;
};

}  // namespace rb::host
