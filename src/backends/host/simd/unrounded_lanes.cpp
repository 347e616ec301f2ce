// The lane forms of the operators whose answer is the same in any order.
#include <cstring>
#include <limits>

#include "backends/host/kernels.h"
#include "backends/host/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/host/simd/unrounded_lanes.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#if RB_TARGET_HAS_KERNELS

HWY_BEFORE_NAMESPACE();
#include "backends/host/simd/lanes-inl.h"

namespace rb::host::HWY_NAMESPACE {
namespace {

template <class Word>
constexpr Word kTopBit = Word{1} << (8 * sizeof(Word) - 1);

bool wants_smallest(const Problem& problem) {
  return problem.op == Op::min || problem.op == Op::nanmin || problem.op == Op::argmin;
}

// What turns the order of the problem's elements into one in which the wanted one is the largest
// of its signed type, by an exclusive or.
template <class Word>
Word order_mask(const Problem& problem) {
  if (!is_integer(problem.type)) return wants_smallest(problem) ? kTopBit<Word> : 0;
  const Word bias = widest(problem.type) == Type::u64 ? kTopBit<Word> : 0;
  return wants_smallest(problem) ? ~bias : bias;
}

// Integer sums and bitwise operators. Signed and unsigned words wrap alike.
template <class Word, Op op>
struct WrappingLanes : LaneForm<Word, Word, 1> {
  using V = Vector<Word>;
  using State = std::array<V, 1>;

  explicit WrappingLanes(const Problem& /*problem*/) {}

  static HWY_INLINE State start() { return {all<Word>(op == Op::bit_and ? ~Word{0} : 0)}; }

  static HWY_INLINE State add(State state, V x, V y, V /*context*/) {
    return merge(state, {term_of<info(op).term>(x, y)});
  }

  static HWY_INLINE State merge(State a, State b) { return {wrapping<op>(a[0], b[0])}; }

  static HWY_INLINE Mask<Word> finish(State state, V /*count*/, Word* out) {
    WrappingLanes::store(state[0], out);
    return WrappingLanes::no_doubt();
  }
};

// The largest key, as kernels/ops/families/value_key.h has it: one loop serves every operator and
// type of a width.
template <class Key>
struct ExtremeLanes : LaneForm<Key, Key, 1> {
  using V = Vector<Key>;
  using State = std::array<V, 1>;
  using Limits = std::numeric_limits<Key>;

  explicit ExtremeLanes(const Problem& problem)
      : order(static_cast<Key>(order_mask<hwy::MakeUnsigned<Key>>(problem))) {
    if (is_integer(problem.type)) return;
    magnitude = Limits::max();
    const auto nans_of_a_sign = static_cast<Key>(hwy::MantissaMask<hwy::MakeFloat<Key>>());
    turn = info(problem.op).skips_nan() ? nans_of_a_sign : -nans_of_a_sign;
  }

  // Sign and magnitude to two's complement order, and back.
  [[nodiscard]] HWY_INLINE V reorder(V bits) const {
    return bits ^ (hn::BroadcastSignBit(bits) & all(magnitude));
  }

  static HWY_INLINE State start() { return {all(Limits::lowest())}; }

  [[nodiscard]] HWY_INLINE State add(State state, V x, V /*y*/, V /*context*/) const {
    return merge(state, {reorder(x ^ all(order)) + all(turn)});
  }

  static HWY_INLINE State merge(State a, State b) { return {hn::Max(a[0], b[0])}; }

  HWY_INLINE Mask<Key> finish(State state, V /*count*/, Key* out) const {
    ExtremeLanes::store(reorder(state[0] - all(turn)) ^ all(order), out);
    return ExtremeLanes::no_doubt();
  }

  Key order;
  Key magnitude = 0;
  Key turn = 0;  // wraps every NaN round to the top, or to the bottom if it is skipped
};

// The best value and its index. If nothing beats the lowest value, the first element has it.
template <class Number, bool kLastTieWins>
struct PositionLanes : LaneForm<Number, Number, 2, Context::index> {
  using Answer = std::int64_t;
  using Index = hwy::MakeSigned<Number>;
  using Word = hwy::MakeUnsigned<Number>;
  using V = Vector<Number>;
  using State = std::array<V, 2>;
  using Limits = std::numeric_limits<Number>;

  explicit PositionLanes(const Problem& problem)
      : kept(info(problem.op).term == Term::magnitude ? ~kTopBit<Word> : ~Word{0}),
        order(order_mask<Word>(problem)),
        first_index(info(problem.op).first_index) {}

  // Whether an element beats an earlier one. The first NaN beats all.
  static HWY_INLINE Mask<Number> beats(V later, V earlier) {
    if constexpr (std::is_integral_v<Number>) {
      return hn::Gt(later, earlier);
    } else {
      const auto loses = kLastTieWins ? hn::Lt(later, earlier) : hn::Le(later, earlier);
      return hn::AndNot(loses, hn::Eq(earlier, earlier));
    }
  }

  static HWY_INLINE State either(Mask<Number> first, State a, State b) {
    return {hn::IfThenElse(first, a[0], b[0]), hn::IfThenElse(first, a[1], b[1])};
  }

  static HWY_INLINE State start() {
    return {all(Limits::has_infinity ? -Limits::infinity() : Limits::lowest()),
            PositionLanes::zero()};
  }

  [[nodiscard]] HWY_INLINE State add(State state, V x, V /*y*/, V index) const {
    const V value = as<Number>((as<Word>(x) & all(kept)) ^ all(order));
    return either(beats(value, state[0]), {value, index}, state);
  }

  static HWY_INLINE State merge(State a, State b) {
    const auto in_order = hn::RebindMask(Tag<Number>(), hn::Lt(as<Index>(a[1]), as<Index>(b[1])));
    const State earlier = either(in_order, a, b);
    const State later = either(in_order, b, a);
    return either(beats(later[0], earlier[0]), later, earlier);
  }

  HWY_INLINE Mask<Number> finish(State state, V /*count*/, Answer* out) const {
    const auto index = as<Index>(state[1]) + all(first_index);
    const Tag<Answer> d;
    if constexpr (sizeof(Index) == sizeof(Answer)) {
      hn::StoreU(index, d, out);
    } else {
      const hn::Half<Tag<Index>> half;
      hn::StoreU(hn::PromoteTo(d, hn::LowerHalf(half, index)), d, out);
      hn::StoreU(hn::PromoteTo(d, hn::UpperHalf(half, index)), d, out + hn::Lanes(d));
    }
    return PositionLanes::no_doubt();
  }

  Word kept;
  Word order;
  Index first_index;
};

template <class Word>
Kernels::Lanes of_width(const Problem& problem) {
  using Key = hwy::MakeSigned<Word>;
  using Real = hwy::MakeFloat<Word>;
  const Op op = problem.op;
  if (info(op).family == Family::extreme) return lanes_for<ExtremeLanes<Key>>(problem);
  if (info(op).family == Family::position) {
    if (problem.length() >= kTopBit<Word>) return nullptr;  // a lane could not hold the index
    if (is_integer(problem.type)) return lanes_for<PositionLanes<Key, false>>(problem);
    if (op == Op::iamax_last) return lanes_for<PositionLanes<Real, true>>(problem);
    return lanes_for<PositionLanes<Real, false>>(problem);
  }
  if (op == Op::bit_and) return lanes_for<WrappingLanes<Word, Op::bit_and>>(problem);
  if (op == Op::bit_or) return lanes_for<WrappingLanes<Word, Op::bit_or>>(problem);
  if (op == Op::bit_xor) return lanes_for<WrappingLanes<Word, Op::bit_xor>>(problem);
  if (op == Op::sum) return lanes_for<WrappingLanes<Word, Op::sum>>(problem);
  return lanes_for<WrappingLanes<Word, Op::dot>>(problem);
}

}  // namespace

Kernels::Lanes unrounded_lanes(const Problem& problem) {
  return info(lane_type(problem)).bytes == 4 ? of_width<std::uint32_t>(problem)
                                             : of_width<std::uint64_t>(problem);
}

}  // namespace rb::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
