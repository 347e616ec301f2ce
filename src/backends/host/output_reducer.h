#pragma once

#include <memory>

#include "backends/host/kernels.h"
#include "core/strategy.h"

namespace rb::host {

// Reduces the elements of any one output of a problem.
class OutputReducer {
 public:
  virtual ~OutputReducer() = default;

  [[nodiscard]] virtual std::size_t answer_bytes() const = 0;
  [[nodiscard]] virtual std::uint64_t workspace_bytes(unsigned threads) const = 0;
  // `x` and `y` point at the first of the output's n elements.
  virtual void reduce(const std::byte* x, const std::byte* y, std::uint64_t n, unsigned threads,
                      std::byte* workspace, std::byte* out) const = 0;
};

// Reduces every output: a batch at a time by `lanes`, and by `alone` those that it leaves in doubt.
// If `lanes` is null, that is all of them.
std::shared_ptr<Reducer> batch_reducer(const Problem& problem, unsigned threads,
                                       std::unique_ptr<const OutputReducer> alone,
                                       std::unique_ptr<const LaneKernel> lanes);

}  // namespace rb::host
