#include "backends/host/scalar_loop.h"

#include <cstring>

#include "jit/scalar_operator.h"

namespace rb::host {
namespace {

template <class Operator>
std::uint64_t loop(const Piece& piece) {
  typename Operator::Element x;
  typename Operator::Element y;
  auto total = Operator::identity();
  for (std::size_t i = 0; i < piece.bytes / sizeof x; ++i) {
    std::memcpy(&x, piece.x + i * sizeof x, sizeof x);
    std::memcpy(&y, piece.y + i * sizeof y, sizeof y);
    total = Operator::combine(total, Operator::lift(x, y, i));
  }
  const auto answer = Operator::finish(total);
  std::uint64_t bits = 0;
  std::memcpy(&bits, &answer, sizeof answer);
  return bits;
}

}  // namespace

ScalarLoop::ScalarLoop(Op op, Type type)
    : loop_(visit_scalar_operator<Loop>(op, type,
                                        []<class Operator>(Operator) { return &loop<Operator>; })),
      result_type_(result_type(op, type)),
      width_(info(type).bytes) {}

}  // namespace rb::host
