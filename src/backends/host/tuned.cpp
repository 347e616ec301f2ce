// The fastest way for each family of operators. Every thread reads its share as four sequential
// streams, a few vector instructions for each load, so the bottleneck is memory.
#include "backends/host/by_definition.h"
#include "backends/host/norm.h"
#include "backends/host/position.h"
#include "backends/host/real_sum.h"
#include "backends/host/threaded_strategy.h"
#include "backends/host/unrounded.h"

namespace rb::host {
namespace {

// The methods of the other operators are at least as fast on a whole array.
bool wants_lanes(const Problem& problem) {
  const Operator& op = info(problem.op);
  return !problem.is_whole() || op.skips_nan() || op.family == Family::mean ||
         op.family == Family::variance || op.family == Family::logsumexp;
}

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
  const auto by = [&](auto method) {
    return reducer_by(std::move(method), problem, threads,
                      wants_lanes(problem) ? kernels.tuned_lanes(problem) : nullptr);
  };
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
      break;
    case Family::mean:
      if (problem.op == Op::mean) return by(ByDefinition<Op::mean>(problem));
      return by(ByDefinition<Op::nanmean>(problem));
    case Family::variance:
      if (problem.op == Op::var) return by(ByDefinition<Op::var>(problem));
      if (problem.op == Op::std) return by(ByDefinition<Op::std>(problem));
      if (problem.op == Op::nanvar) return by(ByDefinition<Op::nanvar>(problem));
      return by(ByDefinition<Op::nanstd>(problem));
    case Family::logsumexp:
      return by(ByDefinition<Op::logsumexp>(problem));
  }
  return by(Unrounded(problem, kernels));
}

}  // namespace rb::host
