// Floating-point sums, and the norms, means and variances that follow from them, in integer
// arithmetic. A term is a whole mantissa times a power of two, and a total is a long integer: of
// 64 to 256 bits for a few elements with near exponents, and otherwise one that holds any.

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "inputs/scalar.h"
#include "oracle/natural.h"
#include "oracle/tally.h"

namespace rb {
namespace {

// A finite scalar is mantissa * 2^shift of the type's least subnormal.
template <Type type>
struct Parts {
  static constexpr Format kFormat = format_of(type);
  static constexpr unsigned kSpecial = 2 * kFormat.bias();  // the shift of infinities and NaN
  static constexpr std::uint64_t kHiddenBit = std::uint64_t{1} << kFormat.fraction_bits;
  static constexpr int kLeastExponent = 1 - kFormat.bias() - kFormat.fraction_bits;

  Parts(const std::byte* array, std::size_t index) {
    const std::uint64_t bits = load<Word<type>>(array, index);
    const std::uint64_t magnitude = bits & (kFormat.sign() - 1);
    sign = bits >> (kFormat.width - 1);
    shift = std::max<std::uint64_t>(magnitude >> kFormat.fraction_bits, 1) - 1;
    mantissa = magnitude - (shift << kFormat.fraction_bits);
  }

  [[nodiscard]] bool is_nan() const { return shift == kSpecial && mantissa != kHiddenBit; }

  std::uint64_t sign;
  std::uint64_t shift;
  std::uint64_t mantissa;
};

// The least and greatest shift among the finite scalars that are not zero.
struct Shifts {
  std::uint64_t least = UINT16_MAX;
  std::uint64_t greatest = 0;

  template <Type type>
  void widen(const std::byte* array, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      const Parts<type> scalar(array, i);
      const bool counts = (scalar.mantissa != 0) & (scalar.shift != Parts<type>::kSpecial);
      const std::uint64_t mask = -static_cast<std::uint64_t>(counts);
      least = std::min(least, scalar.shift | ~mask);
      greatest = std::max(greatest, scalar.shift & mask);
    }
  }
};

enum class Terms { scalars, squares, products };

// What is known of some terms. Each array holds the positive, then the negative.
template <Type type, Terms kTerms, int kLimbs>
struct Totals {
  using Scalar = Parts<type>;
  using Bin = std::conditional_t<type == Type::f64, Uint128, std::uint64_t>;
  static constexpr int kFactors = kTerms == Terms::scalars ? 1 : 2;

  // No scalar but zero has a shift below `base`.
  explicit Totals(unsigned base = 0) : base(base) {}

  void add(const std::byte* x, const std::byte* y, std::size_t count) {
    const auto add_term = [&](std::uint64_t sign, std::uint64_t shift, Bin amount) {
      finite[sign].add(amount, static_cast<unsigned>(shift) - kFactors * base);
    };
    std::size_t i = 0;
    if constexpr (kLimbs == kMostLimbs) i = add_through_bins(x, y, count, add_term);
    for (; i < count; ++i) with_term(x, y, i, add_term);
    terms += count;
  }

  void merge(const Totals& other) {
    for (const int sign : {0, 1}) {
      finite[sign] += other.finite[sign];
      infinite[sign] |= other.infinite[sign];
    }
    zero_times_infinity |= other.zero_times_infinity;
    nans += other.nans;
    terms += other.terms;
  }

  // The exponent of a total's lowest bit.
  [[nodiscard]] int unit() const {
    return kFactors * (Scalar::kLeastExponent + static_cast<int>(base));
  }

  unsigned base;
  std::array<Natural<kLimbs>, 2> finite{Natural<kLimbs>(), Natural<kLimbs>()};
  std::array<bool, 2> infinite{};
  bool zero_times_infinity = false;
  std::uint64_t nans = 0;
  std::uint64_t terms = 0;

 private:
  template <class Add>
  void with_term(const std::byte* x, const std::byte* y, std::size_t i, Add add) {
    const Scalar a(x, i);
    const Scalar b = kTerms == Terms::products ? Scalar(y, i) : a;
    const std::uint64_t sign = kTerms == Terms::scalars ? a.sign : a.sign ^ b.sign;
    if (a.shift == Scalar::kSpecial || b.shift == Scalar::kSpecial) [[unlikely]] {
      const bool is_nan = a.is_nan() || b.is_nan();
      nans += is_nan ? 1 : 0;
      infinite[sign] |= !is_nan;
      zero_times_infinity |= a.mantissa == 0 || b.mantissa == 0;
    } else if constexpr (kTerms == Terms::scalars) {
      add(sign, a.shift, a.mantissa);
    } else {
      add(sign, a.shift + b.shift, Bin{a.mantissa} * b.mantissa);
    }
  }

  // Many mantissas are first totalled in one bin for each sign and power. Returns how many.
  template <class Add>
  std::size_t add_through_bins(const std::byte* x, const std::byte* y, std::size_t count, Add add) {
    static_assert(2 * kChunk <= 1 << 16, "a bin must hold a complex chunk's 48-bit products");
    constexpr std::size_t kShifts = Scalar::kSpecial * kFactors;
    // Neighbours often share a bin. Copies of it spare each addition a wait for the one before.
    constexpr std::size_t kCopies = type == Type::f64 ? 1 : 4;
    if (count <= std::max<std::size_t>(kShifts, 256)) return 0;

    std::vector<std::array<std::array<Bin, kCopies>, 2>> bins(kShifts);
    const std::size_t binned = count - count % kCopies;
    vectorised([this, x, y, binned, bin = bins.data()] {
      for (std::size_t i = 0; i < binned; i += kCopies) {
#pragma GCC unroll 4
        for (std::size_t copy = 0; copy < kCopies; ++copy) {
          with_term(x, y, i + copy, [&](std::uint64_t sign, std::uint64_t shift, Bin amount) {
            bin[shift][sign][copy] += amount;
          });
        }
      }
    });
    for (std::size_t shift = 0; shift < kShifts; ++shift) {
      for (const int sign : {0, 1}) {
        Bin amount = 0;
        for (const Bin copy : bins[shift][sign]) amount += copy;
        if (amount != 0) add(sign, shift, amount);
      }
    }
    return binned;
  }
};

// With kSpread it also totals the squares of its scalars, for a variance.
template <Type type, Terms kTerms, bool kSpread, int kLimbs = kMostLimbs>
class FloatTally {
  static constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

 public:
  FloatTally(const Definition& meaning, std::size_t scalars, std::uint64_t ddof, unsigned base = 0)
      : meaning_(&meaning), scalars_(scalars), ddof_(ddof), totals_(base), squares_(base) {}

  void add(const std::byte* x, const std::byte* y, std::size_t count) {
    totals_.add(x, y, count * scalars_);
    if constexpr (kSpread) squares_.add(x, y, count);
  }

  void merge(const FloatTally& later) {
    totals_.merge(later.totals_);
    if constexpr (kSpread) squares_.merge(later.squares_);
  }

  [[nodiscard]] Expected finish() const {
    const bool has_nan = totals_.nans > 0 && !meaning_->skips_nan;
    if (has_nan || totals_.zero_times_infinity) return rounded_once<type>(kUndefined, 0, has_nan);
    if constexpr (kSpread) {
      return spread();
    } else {
      return total();
    }
  }

  Expected alone(const std::byte* x, const std::byte* y, std::size_t count) const {
    constexpr std::size_t kMostWithoutBins = 512;
    if (count > kMostWithoutBins) return alone_in<kMostLimbs>(x, y, count, 0);
    Shifts shifts;
    shifts.widen<type>(x, count * scalars_);
    if constexpr (kTerms == Terms::products) shifts.widen<type>(y, count);
    const auto base = static_cast<unsigned>(std::min(shifts.least, shifts.greatest));
    const auto of_scalar = format_of(type).digits() + shifts.greatest - base;
    const auto of_count = std::bit_width(count * scalars_);
    const auto bits = (kSpread || kTerms != Terms::scalars ? 2 : 1) * (of_scalar + of_count);
    if (bits <= 64) return alone_in<1>(x, y, count, base);
    if (bits <= 128) return alone_in<2>(x, y, count, base);
    return bits <= 256 ? alone_in<4>(x, y, count, base) : alone_in<kMostLimbs>(x, y, count, 0);
  }

 private:
  struct Nothing {
    explicit Nothing(unsigned /*base*/) {}
  };

  template <int kEnough>
  [[gnu::flatten]] Expected alone_in(const std::byte* x, const std::byte* y, std::size_t count,
                                     unsigned base) const {
    FloatTally<type, kTerms, kSpread, kEnough> tally(*meaning_, scalars_, ddof_, base);
    tally.add(x, y, count);
    return tally.finish();
  }

  [[nodiscard]] std::uint64_t present() const { return totals_.terms - totals_.nans; }

  // A sum, its root or a mean.
  [[nodiscard]] Expected total() const {
    const bool is_signed = meaning_->of == Of::value || meaning_->of == Of::product;
    if (const auto [above, below] = totals_.infinite; above || below) {
      const double infinity = is_signed && below ? -HUGE_VAL : HUGE_VAL;
      return rounded_once<type>(is_signed && above && below ? kUndefined : infinity, 0, false);
    }
    const int unit = totals_.unit();
    Natural all = totals_.finite[0];
    all += totals_.finite[1];
    const long double magnitude = meaning_->answer == Answer::root_of_total
                                      ? all.root_rounded_to_odd(unit)
                                      : all.rounded_to_odd(unit);
    if (!is_signed) return rounded_once<type>(magnitude, magnitude, false);

    Natural sum = totals_.finite[0];
    const int sign = 1 - 2 * static_cast<int>(sum.subtract(totals_.finite[1]));
    if (meaning_->answer != Answer::mean)
      return rounded_once<type>(sign * sum.rounded_to_odd(unit), magnitude, false);
    if (present() == 0) return rounded_once<type>(kUndefined, 0, false);
    return rounded_once<type>(sign * sum.quotient_rounded_to_odd(unit, present(), 1, false),
                              magnitude / present(), false);
  }

  // In whole numbers, n Σx² − (Σx)² cancels without harm.
  [[nodiscard]] Expected spread() const {
    const std::uint64_t n = present();
    if (n <= ddof_ || squares_.infinite[0]) return rounded_once<type>(kUndefined, 0, false);
    Natural sum = totals_.finite[0];
    sum.subtract(totals_.finite[1]);
    Natural scatter = Natural<kLimbs>(n) * squares_.finite[0];
    scatter.subtract(sum * sum);
    const bool root = meaning_->answer == Answer::deviation;
    const int unit = squares_.unit();
    const long double result = scatter.quotient_rounded_to_odd(unit, n, n - ddof_, root);
    if (result == 0) return rounded_once<type>(0, 0, false);
    const long double mean_square = squares_.finite[0].rounded_to_odd(unit) / (n - ddof_);
    return rounded_once<type>(result, std::sqrt(root ? mean_square : mean_square * result), false);
  }

  const Definition* meaning_;
  std::size_t scalars_;  // in one element
  std::uint64_t ddof_;
  Totals<type, kTerms, kLimbs> totals_;
  std::conditional_t<kSpread, Totals<type, Terms::squares, kLimbs>, Nothing> squares_;
};

}  // namespace

std::unique_ptr<Oracle> float_sum_oracle(Op op, Type type, std::uint64_t ddof) {
  const Definition& meaning = definition(op);
  const std::size_t scalars = scalars_in(type);
  return visit_float(type, [&](auto tag) {
    constexpr Type kScalar = decltype(tag)::value;
    if (meaning.is_spread())
      return oracle_of(type, FloatTally<kScalar, Terms::scalars, true>(meaning, scalars, ddof));
    if (meaning.of == Of::product)
      return oracle_of(type, FloatTally<kScalar, Terms::products, false>(meaning, scalars, 0));
    if (meaning.of == Of::square)
      return oracle_of(type, FloatTally<kScalar, Terms::squares, false>(meaning, scalars, 0));
    return oracle_of(type, FloatTally<kScalar, Terms::scalars, false>(meaning, scalars, 0));
  });
}

}  // namespace rb
