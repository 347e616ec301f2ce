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
  static constexpr bool kIsHeavy = true;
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
  static constexpr bool kIsHeavy = true;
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
  static constexpr bool kIsHeavy = true;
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

// Each sum but the last starts at 1.5 * 2^52 times its unit and stays in that binade, so it takes
// from a term a whole number of units, and hands the rest on (Demmel and Nguyen). The units fall by
// 2^40 from 2^92 to 2^-108, which leaves room for 2^12 terms in a lane and 2^13 in all.
template <class T, Term kind>
std::array<double, 7> slice_tile(const Tile& tile, TermBins<float>* bins) {
  static_assert(kStreams * kPieceBytes / sizeof(T) <= 1 << 13);
  constexpr std::array kStarts = {0x1.8p144, 0x1.8p104, 0x1.8p64, 0x1.8p24,
                                  0x1.8p-16, 0x1.8p-56, 0.0};
  constexpr std::size_t kLast = kStarts.size() - 1;
  const Tag<double> d;
  using Pair = std::array<Vector<double>, 2>;
  std::array<Vector<double>, kStarts.size()> sums;
  std::array<Pair, kStarts.size()> rests;
  RB_UNROLL for (std::size_t k = 0; k <= kLast; ++k) {
    sums[k] = all(kStarts[k]);
    rests[k] = {all(0.0), all(0.0)};
  }
  // A term moves down by one sum in each step, so that no sum waits for the one above it.
  const auto step = [&](Pair terms) HWY_ATTR {
    rests[0] = terms;
    sums[kLast] = sums[kLast] + rests[kLast][0] + rests[kLast][1];
    RB_UNROLL for (std::size_t k = kLast; k > 0; --k) {
      RB_UNROLL for (std::size_t j = 0; j < 2; ++j) {
        const auto before = sums[k - 1];
        sums[k - 1] += rests[k - 1][j];
        const auto taken = fused_difference(sums[k - 1], before);
        rests[k][j] = j == 0 ? rests[k - 1][j] - taken : fused_difference(rests[k - 1][j], taken);
      }
    }
  };
  constexpr std::size_t kStep = 2 * hn::MaxLanes(d);
  const Tile pieces = tile;  // a copy, which no store to the bins can change
  for (std::size_t i = 0; i < pieces[0].bytes / sizeof(T); i += kStep) {
    const T* last = pieces.back().xs<T>().data() + i;
    RB_UNROLL for (std::size_t s = 0; s < kStreams; ++s) {
      const T* x = pieces[s].xs<T>().data() + i;
      hwy::Prefetch(x + kPrefetchBytes / sizeof(T));
      if (bins != nullptr && s == kStreams - 1) continue;
      step({left<kind>(load(d, x)), left<kind>(load(d, x + hn::Lanes(d)))});
      if (bins == nullptr) continue;
      // A step leaves the integer units idle, so some binning beside each comes nearly free.
      RB_UNROLL for (std::size_t j = s; j < kStep; j += kStreams - 1) {
        bins->add(TermBins<float>::entry_of(factors_of<kind>(last[j], last[j]), false));
      }
    }
  }
  for (std::size_t k = 0; k < kLast; ++k) step({all(0.0), all(0.0)});

  std::array<double, kStarts.size()> slices;
  RB_UNROLL for (std::size_t k = 0; k < sums.size(); ++k) {
    slices[k] = sum_of_lanes<double>(sums[k] - all(kStarts[k]));
  }
  return slices;
}

template <class T, class Form>
auto sum_tile(const Tile& tile, double scale) {
  return reduce_tile<T>(tile, Form(scale));
}

}  // namespace rb::host::HWY_NAMESPACE
