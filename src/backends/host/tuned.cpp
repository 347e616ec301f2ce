// The fastest way for each family of operators. Every thread reads its share as four sequential
// streams, a few vector instructions for each load, so the bottleneck is memory.
#include "backends/host/norm.h"
#include "backends/host/position.h"
#include "backends/host/real_sum.h"
#include "backends/host/threaded_strategy.h"
#include "backends/host/unrounded.h"

namespace rb::host {
namespace {

RealSum plain_sum(const Problem& problem, const Kernels& kernels) {
  const ScalarLoop loop(problem.op, problem.working_type());
  return {{},
          problem.result_type(),
          kernels.sum(Summation::plain, info(problem.op).term, scalar_of(problem.working_type())),
          [loop](const Piece& piece) { return DoubleDouble{loop(piece).to_double()}; }};
}

}  // namespace

std::shared_ptr<Reducer> tuned_reducer(const Problem& problem, const Kernels& kernels,
                                       unsigned threads, const Params& /*params*/) {
  const auto by = [&](auto method) { return reducer_by(std::move(method), problem, threads); };
  switch (info(problem.op).family) {
    case Family::position:
      return by(Position(problem, kernels));
    case Family::norm:
      return by(Norm(problem, kernels));
    case Family::additive:
      if (!is_integer(problem.type)) return by(plain_sum(problem, kernels));
      break;
    case Family::extreme:
    case Family::bitwise:
    case Family::mean:
    case Family::variance:
    case Family::logsumexp:
      break;
  }
  return by(Unrounded(problem, kernels));
}

}  // namespace rb::host
