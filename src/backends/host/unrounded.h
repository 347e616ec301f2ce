#pragma once

#include "backends/host/kernels.h"
#include "backends/host/scalar_loop.h"
#include "backends/host/threaded_reducer.h"

namespace rb::host {

// Integer sums, bitwise operators, min and max: the answer for the whole is the same kind of
// reduction over the answers for its pieces.
class Unrounded : public Method {
 public:
  using Partial = Value;

  Unrounded(const Problem& problem, const Kernels& kernels)
      : kernel_(kernels.unrounded(problem.op, problem.working_type())),
        over_elements_(problem.op, problem.working_type()),
        over_answers_(info(problem.op).of_values, problem.result_type()) {}

  Partial reduce(const Reader& reader, Range range, std::byte* /*scratch*/) const {
    Value answer = over_answers_.of_array({});
    reader.walk(
        range, kernel_ != nullptr,
        [&](const Tile& tile) { merge(reader, answer, over_answers_.of(kernel_(tile))); },
        [&](const Piece& piece) { merge(reader, answer, over_elements_(piece)); });
    return answer;
  }

  void merge(const Reader& /*reader*/, Partial& total, Partial later) const {
    total = over_answers_.of(std::array{total.bits, later.bits});
  }

  static Value finish(Partial total) { return total; }

 private:
  UnroundedKernel kernel_;
  ScalarLoop over_elements_;
  ScalarLoop over_answers_;
};

}  // namespace rb::host
