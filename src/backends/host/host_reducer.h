#pragma once

#include <span>

#include "backends/host/buffer.h"
#include "core/strategy.h"

namespace rb::host {

// What every reducer on the host shares, ours and the peers': the route from an input to
// addresses, and from an answer to a result.
class HostReducer : public Reducer {
 public:
  explicit HostReducer(const Problem& problem) : problem_(problem) { blocks = true; }

  void arm(const Input& /*input*/) final { answer_ = kPoisonBits; }

  void enqueue(const Input& input) final {
    const std::byte* base = static_cast<const HostBuffer*>(input.buffer)->data();
    const std::uint64_t width = info(problem_.type).bytes;
    const std::uint64_t offset = problem_.n == 0 ? 0 : problem_.offset;
    answer_ = reduce(base + (input.x + offset) * width, base + (input.y + offset) * width).bits;
  }

  Result result() final {
    const Type type = problem_.result_type();
    return {type, std::as_bytes(std::span(&answer_, 1)).first(info(type).bytes)};
  }

 protected:
  [[nodiscard]] const Problem& problem() const { return problem_; }

 private:
  // `x` and `y` point at element 0 of the problem.
  virtual Value reduce(const std::byte* x, const std::byte* y) = 0;

  Problem problem_;
  std::uint64_t answer_ = kPoisonBits;
};

}  // namespace rb::host
