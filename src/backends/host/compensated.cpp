// Sums with about twice the result's precision: narrow types in f64, where their products are
// exact, and f64 with the rounding error of each addition and product kept beside the sum.
#include "backends/host/real_sum.h"
#include "backends/host/terms.h"
#include "backends/host/threaded_strategy.h"

namespace rb::host {
namespace {

template <Op op, class T>
DoubleDouble compensated_sum(const Piece& piece) {
  const auto xs = piece.xs<T>();
  const auto ys = piece.ys<T>();
  DoubleDouble sum;
  for (std::size_t i = 0; i < xs.size(); ++i) {
    const auto [left, right] = factors_of<op>(xs[i], ys[i]);
    const double term = static_cast<double>(left) * right;
    if constexpr (std::is_same_v<T, double>) {
      sum.add({term, multiplies(op) ? std::fma(left, right, -term) : 0});
    } else {
      sum.high += term;
    }
  }
  return sum;
}

class Compensated final : public ThreadedStrategy {
 public:
  Compensated()
      : ThreadedStrategy("compensated", "sums with twice the precision of the result",
                         "compensated.cpp") {}

 private:
  [[nodiscard]] std::optional<Skip> beyond_scope(const Problem& problem) const override {
    return unless_real_sum(problem);
  }

  [[nodiscard]] PartialPtr make_partial(const Problem& problem, const Kernels& kernels,
                                        const Params& /*params*/) const override {
    const auto how = problem.type == Type::f64 ? Summation::compensated : Summation::wide;
    return std::make_unique<RealSum>(problem, kernels.sum(how, problem.op, problem.type),
                                     visit_real_sum(problem.op, problem.type, []<Op op, class T>() {
                                       return &compensated_sum<op, T>;
                                     }));
  }
};

}  // namespace

StrategyPtr compensated_strategy() { return std::make_shared<Compensated>(); }

}  // namespace rb::host
