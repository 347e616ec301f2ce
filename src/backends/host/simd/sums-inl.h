// The vector forms of sums of reals: one for each Summation, and the norm's.
namespace rb::host::HWY_NAMESPACE {

template <Term kind, class Real>
struct PlainSum {
  using Lane = Real;
  Vector<Lane> sum;

  explicit PlainSum(double /*scale*/) : sum(hn::Zero(Tag<Lane>())) {}

  HWY_INLINE void add(Vector<Lane> x, Vector<Lane> y) {
    sum = multiplies(kind) ? hn::MulAdd(x, right<kind>(x, y), sum) : hn::Add(sum, left<kind>(x));
  }
  [[nodiscard]] HWY_INLINE DoubleDouble result() const { return {sum_of_lanes<Lane>(sum)}; }
};

template <class Real>
struct ScaledSquares : PlainSum<Term::square, Real> {
  using Squares = PlainSum<Term::square, Real>;
  Vector<Real> factor;

  explicit ScaledSquares(double scale)
      : Squares(scale), factor(hn::Set(Tag<Real>(), static_cast<Real>(scale))) {}

  HWY_INLINE void add(Vector<Real> x, Vector<Real> y) { Squares::add(hn::Mul(x, factor), y); }
};

template <Term kind>
struct CompensatedSum {
  using Lane = double;
  Vector<Lane> sum;
  Vector<Lane> error;

  explicit CompensatedSum(double /*scale*/) : sum(hn::Zero(Tag<Lane>())), error(sum) {}

  HWY_INLINE void add(Vector<Lane> x, Vector<Lane> y) {
    const auto next = term_of<kind>(x, y);
    auto lost = two_sum(sum, next);
    // A fused multiply-add gives a product's own rounding error.
    if constexpr (multiplies(kind)) lost = lost + hn::MulSub(x, right<kind>(x, y), next);
    error = error + lost;
  }

  [[nodiscard]] HWY_INLINE DoubleDouble result() const {
    DoubleDouble total{0, sum_of_lanes<Lane>(error)};
    for (const double lane : lanes_of<Lane>(sum)) total.add({lane});
    return total;
  }
};

// Nothing here but a lost bit raises the inexact flag: Round() is of the kind that never does.
template <Term kind>
struct SplitSum {
  using Lane = double;
  Vector<Lane> wholes;
  Vector<Lane> fractions;
  double factor;

  explicit SplitSum(double scale)
      : wholes(hn::Zero(Tag<Lane>())), fractions(wholes), factor(scale) {}

  HWY_INLINE void add(Vector<Lane> x, Vector<Lane> y) {
    const auto scaled = term_of<kind>(x, y) * hn::Set(Tag<Lane>(), factor);
    const auto whole = hn::Round(scaled);
    wholes = wholes + whole;
    fractions = fractions + (scaled - whole);
  }

  [[nodiscard]] HWY_INLINE DoubleDouble result() const {
    return {sum_of_lanes<Lane>(wholes) / factor, sum_of_lanes<Lane>(fractions) / factor};
  }
};

// Each factor is cut into two halves of 26 bits, whose products are exact (Dekker).
template <Term kind>
struct SplitProducts {
  using Lane = double;
  SplitSum<Term::element> highs;
  SplitSum<Term::element> crosses;
  SplitSum<Term::element> lows;

  explicit SplitProducts(double scale)
      : highs(scale), crosses(scale * 0x1p26), lows(scale * 0x1p52) {}

  // Rounds with integer instructions, which leave the inexact flag alone.
  static HWY_INLINE Vector<Lane> high_half(Vector<Lane> x) {
    const Tag<std::uint64_t> d;
    const auto nudged = hn::BitCast(d, x) + hn::Set(d, 1U << 26);
    return hn::BitCast(Tag<Lane>(), hn::AndNot(hn::Set(d, (1U << 27) - 1), nudged));
  }

  HWY_INLINE void add(Vector<Lane> x, Vector<Lane> y) {
    const auto x_high = high_half(x);
    const auto y_high = high_half(right<kind>(x, y));
    const auto x_low = x - x_high;
    const auto y_low = right<kind>(x, y) - y_high;
    highs.add(x_high * y_high, y);
    crosses.add(hn::MulAdd(x_high, y_low, x_low * y_high), y);
    lows.add(x_low * y_low, y);
  }

  [[nodiscard]] HWY_INLINE std::array<DoubleDouble, 3> result() const {
    return {highs.result(), crosses.result(), lows.result()};
  }
};

template <class T, class Form>
auto sum_tile(const Tile& tile, double scale) {
  return reduce_tile<T>(tile, Form(scale));
}

}  // namespace rb::host::HWY_NAMESPACE
