// The lane forms of `exact`. Each adds in about twice its answer's precision and knows how far off
// it can be, so its answer is the correctly rounded one or in doubt. docs/exact.md has the proof.
#include <cstring>
#include <limits>

#include "backends/host/kernels.h"
#include "backends/host/plain_first.h"
#include "backends/host/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/host/simd/certified_lanes.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#if RB_TARGET_HAS_KERNELS

HWY_BEFORE_NAMESPACE();
#include "backends/host/simd/lanes-inl.h"

#include "backends/host/simd/ball-inl.h"  // uses the above

namespace rb::host::HWY_NAMESPACE {
namespace {

using V = Vector<double>;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

HWY_INLINE V with_one_nan(V x) { return hn::IfThenElse(hn::Eq(x, x), x, all(kNan)); }

// The fields of a state, from kAt on, that hold a sum: its high part, its slack, and with kPair
// what the high part rounded away. Each addition that may round adds its result's magnitude to the
// slack, and is off by at most 2^-53 of that.
template <bool kPair, std::size_t kAt>
struct Running {
  enum { kHigh = kAt, kSlack, kLow };
  static constexpr std::size_t kEnd = kAt + (kPair ? 3 : 2);
  // A fused multiply-add notes it, on a unit that would be idle. That of pairs could underflow if
  // it were scaled.
  static constexpr double kScale = kPair ? 1 : 0x1p-51;

  template <class State>
  static HWY_INLINE void note(State& state, V result) {
    state[kSlack] = hn::MulAdd(result, all(kScale), state[kSlack]);
  }

  template <class State>
  static HWY_INLINE void add(State& state, V term) {
    if constexpr (kPair) {
      state[kLow] += two_sum(state[kHigh], term);
    } else {
      state[kHigh] += term;
    }
    note(state, hn::Abs(state[kEnd - (kPair ? 1 : 2)]));
  }

  // Adds the pair `high`, `low`.
  template <class State>
  static HWY_INLINE void add(State& state, V high, V low) {
    if constexpr (kPair) {
      state[kLow] += low;
      note(state, hn::Abs(state[kLow]));
    }
    add(state, high);
  }

  template <class State>
  static HWY_INLINE void merge(State& state, const State& other) {
    state[kSlack] += other[kSlack];
    add(state, other[kHigh], other[kEnd - 1]);
  }

  template <class State>
  static HWY_INLINE Ball<kPair> ball(const State& state) {
    return Ball<kPair>::of(state[kHigh], state[kEnd - 1], state[kSlack] * all(0x1p-51 / kScale));
  }
};

// Rounds a sum, or the mean or the norm of which it is the total. Where `is_plain`, `plain` is the
// answer as it stands, or a NaN as the answer is.
template <class Form, bool kPair, class T>
HWY_INLINE Mask<double> finish_sum(Family family, Ball<kPair> sum, V count, V plain,
                                   Mask<double> is_plain, T* out) {
  if (family == Family::mean) {
    plain = hn::IfThenElse(is_zero(count), all(kNan), plain);
    is_plain = hn::Or(is_plain, is_zero(count));
    sum = sum.divided(count);
  } else if (family == Family::norm) {
    is_plain = hn::Or(is_plain, is_zero(plain + sum.radius));
    sum = sum.root();
  }
  V answer;
  const auto is_certain = sum.round(answer);
  Form::store(hn::IfThenElse(is_plain, with_one_nan(plain), answer), out);
  return hn::Not(hn::Or(is_plain, is_certain));
}

// A sum of narrow terms in f64, with the magnitudes of what its additions rounded away. Without
// kCareful it takes those to be zero, which plain_first() checks.
template <Term kTerm, bool kSkipsNan, bool kCareful = true>
struct NarrowSum : LaneForm<float, double, 2 + kSkipsNan> {
  using State = typename NarrowSum::LaneForm::State;
  enum { kSum, kLost };

  explicit NarrowSum(const Problem& problem) : family(info(problem.op).family) {}

  static HWY_INLINE State plus(State state, V term, V count) {
    if constexpr (kCareful) {
      state[kLost] += hn::Abs(two_sum(state[kSum], term));
    } else {
      state[kSum] += term;
      state[kLost] = all(0.0);
    }
    if constexpr (kSkipsNan) state.back() += count;
    return state;
  }

  static HWY_INLINE State add(State state, V x, V y, V /*context*/) {
    return plus(state, unless_missing<kSkipsNan>(x, term_of<kTerm>(x, y)),
                unless_missing<true>(x, all(1.0)));
  }

  static HWY_INLINE State merge(State a, State b) {
    a[kLost] += b[kLost];
    return plus(a, b[kSum], b.back());
  }

  HWY_INLINE Mask<double> finish(State state, V count, float* out) const {
    if (!kCareful ||
        (family == Family::additive && hn::AllTrue(Tag<double>(), is_zero(state[kLost])))) {
      NarrowSum::store(with_one_nan(state[kSum]), out);
      return NarrowSum::no_doubt();
    }
    const Ball<false> sum{state[kSum], all(0.0), state[kLost] + state[kLost]};
    return finish_sum<NarrowSum>(family, sum, kSkipsNan ? state.back() : count, sum.high,
                                 hn::Not(hn::IsFinite(sum.high)), out);
  }

  Family family;
};

// Comparing the upper halves of the lanes is enough here, and is quick with every instruction set.
HWY_INLINE V least_of(V a, V b) {
  return as<double>(hn::Min(as<std::uint32_t>(a), as<std::uint32_t>(b)));
}
HWY_INLINE V greatest_of(V a, V b) {
  return as<double>(hn::Max(as<std::uint32_t>(a), as<std::uint32_t>(b)));
}
HWY_INLINE V upper_half(V x) { return x & as<double>(all(~std::uint64_t{0} << 32)); }

// A sum of f64 terms, as a pair.
template <Term kTerm, bool kSkipsNan>
struct PairSum : LaneForm<double, double, (multiplies(kTerm) ? 4 : 5) + kSkipsNan> {
  using State = typename PairSum::LaneForm::State;
  using Terms = Running<true, 0>;
  static constexpr bool kSeeksTies = !multiplies(kTerm);
  // The greatest magnitude tells a NaN among the terms from one that an overflow made, and a
  // product of zero from one that underflowed. The other is just below the least that is not zero.
  enum { kGreatest = Terms::kEnd, kLeast };

  explicit PairSum(const Problem& problem) : family(info(problem.op).family) {}

  static HWY_INLINE State start() {
    State state = PairSum::LaneForm::start();
    if constexpr (kSeeksTies) state[kLeast] = all(std::numeric_limits<double>::max());
    return state;
  }

  static HWY_INLINE State add(State state, V x, V y, V /*context*/) {
    const V term = unless_missing<kSkipsNan>(x, term_of<kTerm>(x, y));
    V size = hn::Abs(term);
    if constexpr (kSeeksTies) {
      Terms::add(state, term);
      const auto below = as<std::uint64_t>(size) - all<std::uint64_t>(1);  // zero wraps to the top
      state[kLeast] = least_of(state[kLeast], as<double>(below));
    } else {
      Terms::add(state, term, hn::MulSub(x, y, term));
      size |= hn::IfThenZeroElse(hn::Or(is_zero(x), is_zero(y)),
                                 all(std::numeric_limits<double>::denorm_min()));
    }
    state[kGreatest] = greatest_of(state[kGreatest], size);
    if constexpr (kSkipsNan) state.back() += unless_missing<true>(x, all(1.0));
    return state;
  }

  static HWY_INLINE State merge(State a, State b) {
    Terms::merge(a, b);
    a[kGreatest] = greatest_of(a[kGreatest], b[kGreatest]);
    if constexpr (kSeeksTies) a[kLeast] = least_of(a[kLeast], b[kLeast]);
    if constexpr (kSkipsNan) a.back() += b.back();
    return a;
  }

  HWY_INLINE Mask<double> finish(State state, V count, double* out) const {
    Ball<true> sum = Terms::ball(state);
    if constexpr (kSeeksTies) {
      // All terms are multiples of the least one's last place, and 2^53 of those need no rounding.
      const auto is_exact = hn::Lt(state[Terms::kSlack], upper_half(state[kLeast]));
      sum.radius = hn::IfThenZeroElse(is_exact, sum.radius);
    } else {
      sum.radius += hn::IfThenZeroElse(is_zero(state[kGreatest]), all(Ball<true>::kUnderflows));
    }
    return finish_sum<PairSum>(family, sum, kSkipsNan ? state.back() : count, state[Terms::kHigh],
                               hn::IsNaN(upper_half(state[kGreatest])), out);
  }

  Family family;
};

// Elements are summed as distances from an element of the output, so that a large mean does no
// harm. A distance of f64 is a pair, and its square can underflow, so a field keeps whether any is
// not zero.
template <class T, bool kSkips>
struct CertifiedVariance : LaneForm<T, double, (sizeof(T) == 8 ? 7 : 4) + kSkips, Context::origin> {
  using State = typename CertifiedVariance::LaneForm::State;
  static constexpr bool kSkipsNan = kSkips;
  static constexpr bool kPair = sizeof(T) == 8;
  using Sum = Running<kPair, 0>;
  using Squares = Running<kPair, Sum::kEnd>;
  static constexpr std::size_t kDistances = kPair ? Squares::kEnd : Squares::kHigh;

  explicit CertifiedVariance(const Problem& problem)
      : ddof(static_cast<double>(problem.ddof)), takes_root(info(problem.op).takes_root()) {}

  static HWY_INLINE State add(State state, V x, V /*y*/, V origin) {
    V distance = kSkipsNan ? hn::IfThenElse(hn::Eq(x, x), x, origin) : x;
    if constexpr (kPair) {
      const V rest = two_sum(distance, hn::Neg(origin));
      const V square = distance * distance;
      Sum::add(state, distance, rest);
      Squares::add(state, square,
                   hn::MulAdd(distance + distance, rest, hn::MulSub(distance, distance, square)));
      state[kDistances] |= distance;
    } else {
      distance -= origin;
      Sum::add(state, distance);
      state[Squares::kHigh] = hn::MulAdd(distance, distance, state[Squares::kHigh]);
      Squares::note(state, state[Squares::kHigh]);
    }
    if constexpr (kSkipsNan) state.back() += unless_missing<true>(x, all(1.0));
    return state;
  }

  static HWY_INLINE State merge(State a, State b) {
    Sum::merge(a, b);
    Squares::merge(a, b);
    if constexpr (kPair) a[kDistances] |= b[kDistances];
    if constexpr (kSkipsNan) a.back() += b.back();
    return a;
  }

  HWY_INLINE Mask<double> finish(State state, V count, T* out) const {
    if constexpr (kSkipsNan) count = state.back();
    Ball<kPair> squares = Squares::ball(state);
    if constexpr (kPair) squares.radius = Ball<true>::widened(squares.radius, squares.high);
    Ball<kPair> result = Ball<kPair>::spread(Sum::ball(state), squares, count);
    const V freedom = count - all(ddof);
    result = kPair ? result.divided(count).divided(freedom) : result.divided(count * freedom);
    if (takes_root) result = result.root();
    V answer;
    const auto is_certain = result.round(answer);

    const V plain = state[Squares::kHigh];  // only that of f64 elements can overflow
    const auto is_nan =
        hn::Or(hn::Le(freedom, all(0.0)), kPair ? hn::IsNaN(plain) : hn::Not(hn::IsFinite(plain)));
    const auto is_constant = is_zero(state[kDistances]);
    CertifiedVariance::store(
        hn::IfThenElse(is_nan, all(kNan), hn::IfThenZeroElse(is_constant, answer)), out);
    return hn::Not(hn::Or(is_certain, hn::Or(is_nan, is_constant)));
  }

  double ddof;
  bool takes_root;
};

template <class T, Term kTerm, bool kSkipsNan = false>
Kernels::Lanes sum_lanes(const Problem& problem) {
  if constexpr (sizeof(T) == 8) {
    return lanes_for<PairSum<kTerm, kSkipsNan>>(problem);
  } else if constexpr (multiplies(kTerm)) {  // products of f32 seldom add up without rounding
    return lanes_for<NarrowSum<kTerm, kSkipsNan>>(problem);
  } else {
    return plain_first(lanes_for<NarrowSum<kTerm, kSkipsNan, false>>(problem),
                       lanes_for<NarrowSum<kTerm, kSkipsNan>>(problem));
  }
}

template <class T>
Kernels::Lanes of_type(const Problem& problem) {
  const Operator& op = info(problem.op);
  if (op.family == Family::variance) {
    return op.skips_nan() ? lanes_for<CertifiedVariance<T, true>>(problem)
                          : lanes_for<CertifiedVariance<T, false>>(problem);
  }
  if (op.skips_nan()) return sum_lanes<T, Term::element, true>(problem);
  if (multiplies(op.term)) return sum_lanes<T, Term::product>(problem);
  if (op.id == Op::asum) return sum_lanes<T, Term::magnitude>(problem);
  return sum_lanes<T, Term::element>(problem);
}

}  // namespace

Kernels::Lanes certified_lanes(const Problem& problem) {
  if (problem.length() >> 48 != 0) return nullptr;  // beyond what the proof covers
  return lane_type(problem) == Type::f32 ? of_type<float>(problem) : of_type<double>(problem);
}

}  // namespace rb::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
