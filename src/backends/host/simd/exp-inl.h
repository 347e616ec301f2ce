// The exponential of kernels/lib/vector_exp.h. It takes half the instructions of Highway's, which
// is for arguments of either sign.
namespace rb::host::HWY_NAMESPACE {

// For x <= 0; that of NaN is 0. It is 2^k exp(r), where k is whole and |r| <= ln(2) / 2.
template <class Real>
HWY_INLINE Vector<Real> exp_of_negative(Vector<Real> x) {
  constexpr bool kIsWide = sizeof(Real) == 8;
  constexpr Real kFloor = kIsWide ? -750 : -110;                      // below which the result is 0
  constexpr Real kLn2High = kIsWide ? 0x1.62e42feep-1 : 0x1.62e4p-1;  // with room for a product
  constexpr Real kLn2Low = kIsWide ? 0x1.a39ef35793c76p-33 : 0x1.7f7d1cp-20;
  constexpr int kFractionBits = std::numeric_limits<Real>::digits - 1;
  // 2^k is made 2^64 times too large and the series as much too small, so that a subnormal result
  // is rounded and not lost.
  constexpr auto kSeries = [] {
    std::array<Real, kIsWide ? 14 : 8> series{};
    double factorial = 1;
    for (std::size_t power = 0; power < series.size(); factorial *= static_cast<double>(++power)) {
      series[power] = static_cast<Real>(0x1p-64 / factorial);
    }
    return series;
  }();
  // Adding this rounds to a whole number, and leaves that exponent in the lowest bits.
  constexpr Real kRounder =
      (std::int64_t{3} << (kFractionBits - 1)) + std::numeric_limits<Real>::max_exponent - 1 + 64;

  const auto counts = hn::Gt(x, all(kFloor));
  x = hn::IfThenElseZero(counts, x);  // kept from the slow arithmetic of subnormals
  const auto rounded = hn::MulAdd(x, all(std::numbers::log2e_v<Real>), all(kRounder));
  const auto k = rounded - all(kRounder);
  const auto r = hn::NegMulAdd(k, all(kLn2Low), hn::NegMulAdd(k, all(kLn2High), x));
  auto sum = all(kSeries.back());
  RB_UNROLL for (std::size_t power = kSeries.size() - 1; power > 0; --power) {
    sum = hn::MulAdd(sum, r, all(kSeries[power - 1]));
  }
  const auto scale = as<Real>(hn::ShiftLeft<kFractionBits>(as<hwy::MakeUnsigned<Real>>(rounded)));
  return hn::IfThenElseZero(counts, sum * scale);
}

}  // namespace rb::host::HWY_NAMESPACE
