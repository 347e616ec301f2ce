// The lane forms of `tuned` for what is rounded on the way. A mean, a norm or a variance is mostly
// in f64 lanes, where nothing made of narrower elements can overflow or underflow. In lanes of its
// own type, one that may have done so is left in doubt.
#include <cstring>
#include <limits>
#include <numbers>

#include "backends/host/kernels.h"
#include "backends/host/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/host/simd/rounded_lanes.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#if RB_TARGET_HAS_KERNELS
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
#include "backends/host/simd/lanes-inl.h"

#include "backends/host/simd/exp-inl.h"  // uses the above

namespace rb::host::HWY_NAMESPACE {
namespace {

// Whether a sum of squares shows that none was lost, with room to multiply it by a count.
template <class Real>
HWY_INLINE Mask<Real> is_medium(Vector<Real> squares) {
  constexpr Real kGreatest = sizeof(Real) == 8 ? 0x1p900 : 0x1p90;
  return hn::And(hn::Ge(squares, all(1 / kGreatest)), hn::Le(squares, all(kGreatest)));
}

// Sums, means and norms. A call adds plainly, and what merging the calls rounds away is kept.
template <class T, class Real, Term kTerm, bool kSkipsNan>
struct SumLanes : LaneForm<T, Real, kSkipsNan && sizeof(Real) == 8 ? 3 : 2> {
  using V = Vector<Real>;
  using State = typename SumLanes::LaneForm::State;
  enum { kSum, kLost, kCount };
  static constexpr bool kCounts = std::tuple_size_v<State> > kCount;

  explicit SumLanes(const Problem& problem) : family(info(problem.op).family) {}

  static HWY_INLINE State add(State state, V x, V y, V /*context*/) {
    state[kSum] = multiplies(kTerm) ? hn::MulAdd(x, y, state[kSum])
                                    : state[kSum] + unless_missing<kSkipsNan>(x, left<kTerm>(x));
    if constexpr (kCounts) state[kCount] += unless_missing<true>(x, all<Real>(1));
    return state;
  }

  static HWY_INLINE State fold(State a, State b) {
    a[kSum] += b[kSum];
    a[kLost] = SumLanes::zero();
    if constexpr (kCounts) a[kCount] += b[kCount];
    return a;
  }

  static HWY_INLINE State merge(State a, State b) {
    a[kLost] += two_sum(a[kSum], b[kSum]) + b[kLost];
    if constexpr (kCounts) a[kCount] += b[kCount];
    return a;
  }

  HWY_INLINE Mask<Real> finish(State state, V count, T* out) const {
    // Past an overflow, what was lost is NaN and means nothing.
    V answer = state[kSum] + unless_missing<true>(state[kLost], state[kLost]);
    Mask<Real> doubt = SumLanes::no_doubt();
    if constexpr (sizeof(Real) == 8) {
      if constexpr (kCounts) count = state[kCount];
      if (family == Family::mean) {
        if (sizeof(T) == 8) doubt = hn::Not(hn::IsFinite(answer));
        answer = answer / count;
      } else if (family == Family::norm) {
        if (sizeof(T) == 8) doubt = hn::AndNot(is_medium<Real>(answer), hn::Eq(answer, answer));
        answer = hn::Sqrt(answer);
      }
    }
    SumLanes::store(answer, out);
    return doubt;
  }

  Family family;
};

// Sums the distances from an element of the output, and their squares. That is sound unless the
// element lies so far out that the two sums cancel.
template <class T, class Real, bool kSkips>
struct VarianceLanes : LaneForm<T, Real, 2 + std::is_same_v<T, Real> + kSkips, Context::origin> {
  using V = Vector<Real>;
  using State = typename VarianceLanes::LaneForm::State;
  static constexpr bool kSkipsNan = kSkips;
  static constexpr bool kHasRoom = !std::is_same_v<T, Real>;
  // Without room a square can underflow, so the distances' bits tell whether all are zero.
  enum { kSum, kSquares, kDistances };

  explicit VarianceLanes(const Problem& problem)
      : ddof(static_cast<Real>(problem.ddof)), takes_root(info(problem.op).takes_root()) {}

  static HWY_INLINE State add(State state, V x, V /*y*/, V origin) {
    const V distance = unless_missing<kSkipsNan>(x, x - origin);
    state[kSum] += distance;
    state[kSquares] = hn::MulAdd(distance, distance, state[kSquares]);
    if constexpr (!kHasRoom) state[kDistances] |= distance;
    if constexpr (kSkipsNan) state.back() += unless_missing<true>(x, all<Real>(1));
    return state;
  }

  static HWY_INLINE State merge(State a, State b) {
    a[kSum] += b[kSum];
    a[kSquares] += b[kSquares];
    if constexpr (!kHasRoom) a[kDistances] |= b[kDistances];
    if constexpr (kSkipsNan) a.back() += b.back();
    return a;
  }

  HWY_INLINE Mask<Real> finish(State state, V count, T* out) const {
    constexpr Real kMostCancelled = kHasRoom ? 0x1p20 : 64;
    if constexpr (kSkipsNan) count = state.back();
    const V scaled = count * state[kSquares];
    const V spread = hn::NegMulAdd(state[kSum], state[kSum], scaled);
    V answer = spread / (count * (count - all(ddof)));
    if (takes_root) answer = hn::Sqrt(answer);
    const auto is_defined = hn::And(hn::Gt(count, all(ddof)), hn::Eq(scaled, scaled));
    VarianceLanes::store(
        hn::IfThenElse(is_defined, answer, all(std::numeric_limits<Real>::quiet_NaN())), out);
    auto doubt = hn::Lt(spread * all(kMostCancelled), scaled);
    if constexpr (!kHasRoom) {
      const auto is_constant = hn::Eq(state[kDistances], VarianceLanes::zero());
      doubt = hn::Or(doubt, hn::Not(hn::Or(is_constant, is_medium<Real>(state[kSquares]))));
    }
    return hn::And(is_defined, doubt);
  }

  Real ddof;
  bool takes_root;
};

// As in kernels/ops/logsumexp.h, the sum is exp(top) * (1 + rest).
template <class Real>
struct LogSumExpLanes : LaneForm<Real, Real, 2> {
  using V = Vector<Real>;
  using State = std::array<V, 2>;
  enum { kTop, kRest };

  explicit LogSumExpLanes(const Problem& /*problem*/) {}

  static HWY_INLINE State start() {
    return {all(-std::numeric_limits<Real>::infinity()), all<Real>(-1)};
  }

  static HWY_INLINE State add(State state, V x, V /*y*/, V /*context*/) {
    return merge(state, {x, hn::IfThenZeroElse(hn::Eq(x, x), x)});
  }

  // A NaN lives on in `rest`. Equal infinities differ by NaN, whose exponential is 0.
  static HWY_INLINE State merge(State a, State b) {
    const auto a_leads = hn::Gt(a[kTop], b[kTop]);
    const V ratio = exp_of_negative<Real>((a[kTop] - b[kTop]) | all<Real>(-0.0));
    const V other = hn::IfThenElse(a_leads, b[kRest], a[kRest]) + all<Real>(1);
    return {hn::IfThenElse(a_leads, a[kTop], b[kTop]),
            hn::MulAdd(other, ratio, hn::IfThenElse(a_leads, a[kRest], b[kRest]))};
  }

  static HWY_INLINE Mask<Real> finish(State state, V /*count*/, Real* out) {
    const V rest = hn::Max(state[kRest], LogSumExpLanes::zero());  // -1 if all were -inf
    const V answer = state[kTop] + hn::Log1p(Tag<Real>(), rest);
    LogSumExpLanes::store(hn::IfThenElse(hn::IsNaN(state[kRest]), state[kRest], answer), out);
    return LogSumExpLanes::no_doubt();
  }
};

template <class T, class Real>
Kernels::Lanes sum_lanes(const Problem& problem) {
  const Operator& op = info(problem.op);
  if (op.skips_nan()) return lanes_for<SumLanes<T, Real, Term::element, true>>(problem);
  if (multiplies(op.term)) return lanes_for<SumLanes<T, Real, Term::product, false>>(problem);
  return lanes_for<SumLanes<T, Real, Term::element, false>>(problem);
}

template <class T>
Kernels::Lanes of_type(const Problem& problem) {
  const Operator& op = info(problem.op);
  if (op.id == Op::asum) return lanes_for<SumLanes<T, T, Term::magnitude, false>>(problem);
  if (op.family == Family::additive) return sum_lanes<T, T>(problem);
  if (op.family == Family::logsumexp) return lanes_for<LogSumExpLanes<T>>(problem);
  if (op.family != Family::variance) return sum_lanes<T, double>(problem);
  if (op.skips_nan()) return lanes_for<VarianceLanes<T, double, true>>(problem);
  // Short outputs round little, and have no time for the wider lanes.
  const bool is_short = problem.length() <= 256 && problem.form() != Form::segments;
  return is_short ? lanes_for<VarianceLanes<T, T, false>>(problem)
                  : lanes_for<VarianceLanes<T, double, false>>(problem);
}

}  // namespace

Kernels::Lanes rounded_lanes(const Problem& problem) {
  return lane_type(problem) == Type::f32 ? of_type<float>(problem) : of_type<double>(problem);
}

}  // namespace rb::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
