// The vector forms of the operators whose answer is the same in any order.
namespace rb::host::HWY_NAMESPACE {

template <class Lane>
HWY_INLINE std::uint64_t bits_of(Lane number) {
  return std::bit_cast<hwy::MakeUnsigned<Lane>>(number);
}

// Integer sums and bitwise operators. Signed and unsigned words wrap alike.
template <Op op, class Word>
struct Wrapping {
  using Lane = Word;
  static constexpr Word kIdentity = op == Op::bit_and ? ~Word{0} : 0;
  Vector<Lane> total;

  Wrapping() : total(hn::Set(Tag<Lane>(), kIdentity)) {}

  HWY_INLINE void add(Vector<Lane> x, Vector<Lane> y) {
    total = wrapping<op>(total, term_of<info(op).term>(x, y));
  }

  [[nodiscard]] HWY_INLINE std::uint64_t result() const {
    Word answer = kIdentity;
    for (const Word lane : lanes_of<Lane>(total)) answer = wrapping<op>(answer, lane);
    return answer;
  }
};

// Min and Max instructions drop NaN and take either zero, so floats track both on the side.
// A maximum is negative if every element is, and a minimum if any is.
template <Op op, class Number>
struct Extreme {
  using Lane = Number;
  using Limits = std::numeric_limits<Lane>;
  static constexpr bool kMax = op == Op::max;
  static constexpr bool kFloat = std::is_floating_point_v<Lane>;
  static constexpr Lane kLowest = kFloat ? -Limits::infinity() : Limits::lowest();
  static constexpr Lane kHighest = kFloat ? Limits::infinity() : Limits::max();
  Vector<Lane> best;
  Vector<Lane> signs;
  Vector<Lane> nans;

  Extreme()
      : best(hn::Set(Tag<Lane>(), kMax ? kLowest : kHighest)),
        signs(best),
        nans(hn::Zero(Tag<Lane>())) {}

  HWY_INLINE void add(Vector<Lane> x, Vector<Lane> /*y*/) {
    best = kMax ? hn::Max(best, x) : hn::Min(best, x);
    if constexpr (kFloat) {
      signs = kMax ? hn::And(signs, x) : hn::Or(signs, x);
      nans = hn::IfThenElse(hn::IsNaN(x), x, nans);
    }
  }

  [[nodiscard]] HWY_INLINE Lane ignoring_zeros_sign() const {
    const Tag<Lane> d;
    if constexpr (kFloat) {
      if (!hn::AllFalse(d, hn::IsNaN(nans))) return Limits::quiet_NaN();
    }
    return hn::GetLane(kMax ? hn::MaxOfLanes(d, best) : hn::MinOfLanes(d, best));
  }

  [[nodiscard]] HWY_INLINE std::uint64_t result() const {
    if constexpr (kFloat) {
      const hn::RebindToSigned<Tag<Lane>> d;
      const auto set = hn::Lt(hn::BitCast(d, signs), hn::Zero(d));
      const bool negative = kMax ? hn::AllTrue(d, set) : !hn::AllFalse(d, set);
      return bits_of(std::copysign(ignoring_zeros_sign(), negative ? Lane{-1} : Lane{1}));
    }
    return bits_of(ignoring_zeros_sign());
  }
};

template <class Real, bool kComplex>
struct LargestMagnitude : Extreme<Op::max, Real> {
  LargestMagnitude() : Extreme<Op::max, Real>() {}

  HWY_INLINE void add(Vector<Real> x, Vector<Real> y) {
    auto magnitude = hn::Abs(x);
    if constexpr (kComplex) magnitude = magnitude + hn::Reverse2(Tag<Real>(), magnitude);
    Extreme<Op::max, Real>::add(magnitude, y);
  }

  [[nodiscard]] HWY_INLINE std::uint64_t result() const {
    return bits_of(this->ignoring_zeros_sign());
  }
};

template <class T, class Form>
PerStream<std::uint64_t> unrounded_tile(const Tile& tile) {
  return reduce_tile<T>(tile, Form());
}

}  // namespace rb::host::HWY_NAMESPACE
