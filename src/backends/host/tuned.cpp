// The fastest way for each family of operators. Every thread reads its share as four sequential
// streams, a few vector instructions for each load, so the bottleneck is memory.
#include "backends/host/norm.h"
#include "backends/host/position.h"
#include "backends/host/real_sum.h"
#include "backends/host/threaded_strategy.h"
#include "backends/host/unrounded.h"

namespace rb::host {
namespace {

PartialPtr plain_sum(const Problem& problem, const Kernels& kernels) {
  const ScalarLoop loop(problem.op, problem.type);
  return std::make_unique<RealSum>(
      problem, kernels.sum(Summation::plain, problem.op, scalar_of(problem.type)),
      [loop](const Piece& piece) { return DoubleDouble{loop(piece).to_double()}; });
}

class Tuned final : public ThreadedStrategy {
 public:
  Tuned() : ThreadedStrategy("tuned", "vector loops on every core", "tuned.cpp") {}

 private:
  [[nodiscard]] std::optional<Skip> beyond_scope(const Problem& problem) const override {
    if (is_defined(problem.op, problem.type)) return std::nullopt;
    return Skip{"the operator is not defined on this type"};
  }

  [[nodiscard]] PartialPtr make_partial(const Problem& problem, const Kernels& kernels,
                                        const Params& /*params*/) const override {
    const Family family = rb::info(problem.op).family;
    if (family == Family::position) return std::make_unique<Position>(problem, kernels);
    if (family == Family::norm) return std::make_unique<Norm>(problem, kernels);
    if (family == Family::additive && !is_integer(problem.type)) return plain_sum(problem, kernels);
    return std::make_unique<Unrounded>(problem, kernels);
  }
};

}  // namespace

StrategyPtr tuned_strategy() { return std::make_shared<Tuned>(); }

}  // namespace rb::host
