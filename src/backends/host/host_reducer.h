#pragma once

#include <cstring>

#include "core/strategy.h"

namespace rb::host {

// What every reducer on the host shares, ours and the peers': the route from views to addresses,
// and from an answer to the output.
class HostReducer : public Reducer {
 public:
  explicit HostReducer(const Problem& problem)
      : problem_(problem),
        first_byte_(problem.n() == 0 ? 0 : problem.offset() * info(problem.type).bytes) {}

  void enqueue(Device& /*device*/, const Operands& call) const final {
    const Value answer = reduce(address_of(call.x) + first_byte_, address_of(call.y) + first_byte_,
                                address_of(call.workspace));
    std::memcpy(address_of(call.out), &answer.bits, info(answer.type).bytes);
  }

 protected:
  [[nodiscard]] const Problem& problem() const { return problem_; }

 private:
  // `x` and `y` point at element 0 of the problem.
  virtual Value reduce(const std::byte* x, const std::byte* y, std::byte* workspace) const = 0;

  Problem problem_;
  std::uint64_t first_byte_;
};

}  // namespace rb::host
