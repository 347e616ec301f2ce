// Sums with about twice the result's precision: narrow types in f64, where their products are
// exact, and f64 with the rounding error of each addition and product kept beside the sum.
#include "backends/host/real_sum.h"
#include "backends/host/terms.h"
#include "backends/host/threaded_strategy.h"

namespace rb::host {
namespace {

template <Term kind, class T>
DoubleDouble compensated_sum(const Piece& piece) {
  const auto xs = piece.xs<T>();
  const auto ys = piece.ys<T>();
  DoubleDouble sum;
  for (std::size_t i = 0; i < xs.size(); ++i) {
    const auto [left, right] = factors_of<kind>(xs[i], ys[i]);
    const double term = static_cast<double>(left) * right;
    if constexpr (std::is_same_v<T, double>) {
      sum.add({term, multiplies(kind) ? std::fma(left, right, -term) : 0});
    } else {
      sum.high += term;
    }
  }
  return sum;
}

}  // namespace

std::shared_ptr<Reducer> compensated_reducer(const Problem& problem, const Kernels& kernels,
                                             unsigned threads, const Params& /*params*/) {
  const Term term = info(problem.op).term;
  const Type type = problem.working_type();
  const auto how = type == Type::f64 ? Summation::compensated : Summation::wide;
  const auto piece_sum =
      visit_real_sum(term, type, []<Term kTerm, class T>() { return &compensated_sum<kTerm, T>; });
  return reducer_by(RealSum{{}, problem.result_type(), kernels.sum(how, term, type), piece_sum},
                    problem, threads);
}

}  // namespace rb::host
