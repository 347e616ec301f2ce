// Ball arithmetic in each lane: kernels/lib/exact/ball.h, formula for formula. With kPair, which is
// for answers in f64, the middle of a ball is a pair of f64.
namespace rb::host::HWY_NAMESPACE {

HWY_INLINE Mask<double> is_zero(Vector<double> x) { return hn::Eq(x, all(0.0)); }

template <bool kPair>
struct Ball {
  using V = Vector<double>;
  static constexpr double kFewRoundings = kPair ? 0x1p-100 : 0x1p-50;
  static constexpr double kUnderflows = kPair ? 0x1p-1000 : 0;

  V high;
  V low;
  V radius;

  static HWY_INLINE Ball of(V high, V low, V radius) {
    if constexpr (!kPair) return {high, all(0.0), radius};
    const V lost = two_sum(high, low);
    return {high, lost, radius};
  }

  // What the few roundings of one step on numbers of this size can add to a radius.
  static HWY_INLINE V widened(V radius, V size) {
    return hn::MulAdd(size, all(kFewRoundings), kPair ? radius + all(kUnderflows) : radius);
  }

  // `count` is a whole number. A quotient that needs no rounding keeps a radius of zero.
  [[nodiscard]] HWY_INLINE Ball divided(V count) const {
    const V quotient = high / count;
    V rest = hn::NegMulAdd(quotient, count, high);
    V further = all(0.0);
    auto is_exact = is_zero(radius);
    if constexpr (kPair) {
      is_exact = hn::And(is_exact, is_zero(two_sum(rest, low)));
      further = rest / count;
      rest = hn::NegMulAdd(further, count, rest);
    }
    is_exact = hn::And(is_exact, is_zero(rest));
    return of(quotient, further,
              hn::IfThenZeroElse(is_exact, widened(radius / count, hn::Abs(quotient))));
  }

  // count * squares - sum^2
  static HWY_INLINE Ball spread(const Ball& sum, const Ball& squares, V count) {
    const V twice = sum.high + sum.high;
    const V given = count * squares.radius + (hn::Abs(twice) + sum.radius) * sum.radius;
    V left = count * squares.high;
    const V right = sum.high * sum.high;
    const V radius = widened(given, left + right);
    if constexpr (!kPair) return of(left - right, all(0.0), radius);
    const V left_low = hn::MulSub(count, squares.high, left) + count * squares.low;
    const V right_low = hn::MulSub(sum.high, sum.high, right) + twice * sum.low;
    const V lost = two_sum(left, hn::Neg(right));
    return of(left, lost + (left_low - right_low), radius);
  }

  [[nodiscard]] HWY_INLINE Ball root() const {
    const V middle = hn::Sqrt(high);
    const V inverse = all(1.0) / middle;
    const V further = (hn::NegMulAdd(middle, middle, high) + low) * inverse * all(0.5);
    return of(middle, further, widened((radius + all(kUnderflows)) * inverse, middle));
  }

  // Sets `answer` to that to which the whole ball rounds, and returns the lanes that have one.
  HWY_INLINE Mask<double> round(V& answer) const {
    const V last = kPair ? low : high;
    const V reach = hn::IfThenZeroElse(is_zero(radius),
                                       hn::MulAdd(hn::Abs(last), all(0x1p-51), radius + radius));
    answer = rounded(last - reach);
    const V above = rounded(last + reach);
    const auto same_bits = hn::Eq(as<std::int64_t>(answer), as<std::int64_t>(above));
    return hn::And(hn::RebindMask(Tag<double>(), same_bits), hn::Eq(answer, above));
  }

 private:
  [[nodiscard]] HWY_INLINE V rounded(V last) const {
    if constexpr (kPair) return high + last;
    return hn::PromoteTo(Tag<double>(), hn::DemoteTo(hn::Rebind<float, Tag<double>>(), last));
  }
};

}  // namespace rb::host::HWY_NAMESPACE
