#pragma once

#include "backends/host/partial.h"
#include "backends/host/scalar_loop.h"

namespace rb::host {

// Integer sums, bitwise operators, min and max: the answer for the whole is the same kind of
// reduction over the answers for its pieces.
class Unrounded final : public Partial {
 public:
  Unrounded(const Problem& problem, const Kernels& kernels)
      : Partial(problem),
        kernel_(kernels.unrounded(problem.op, problem.type)),
        over_elements_(problem.op, problem.type),
        over_answers_(info(problem.op).family == Family::additive ? Op::sum : problem.op,
                      problem.result_type()) {}

  void reduce(Range range) override {
    answer_ = over_answers_.of_array({});
    reader.walk(
        range, kernel_ != nullptr, [&](const Tile& tile) { add(over_answers_.of(kernel_(tile))); },
        [&](const Piece& piece) { add(over_elements_(piece)); });
  }

  void merge(const Partial& later) override { add(later.finish()); }
  [[nodiscard]] Value finish() const override { return answer_; }

 private:
  void add(Value answer) { answer_ = over_answers_.of(std::array{answer_.bits, answer.bits}); }

  UnroundedKernel kernel_;
  ScalarLoop over_elements_;
  ScalarLoop over_answers_;
  Value answer_;
};

}  // namespace rb::host
