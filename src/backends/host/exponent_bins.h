// Sums any terms exactly, with one integer addition each, to a bin for the term's sign and
// exponent. The bins must be flushed to a long accumulator every kCapacity terms.
#pragma once

#include <array>
#include <limits>
#include <utility>

#include "backends/host/float_fields.h"
#include "backends/host/long_accumulator.h"
#include "backends/host/terms.h"

namespace rb::host {

// For terms that a Real holds exactly. A bin's low bits sum the fractions and its high bits count
// them, which leaves hidden bits, subnormals and infinities to the flush.
template <class Real>
class TermBins {
  using Fields = FloatFields<Real>;
  using Bin = std::conditional_t<sizeof(Real) == 4, std::uint64_t, Uint128>;
  static constexpr int kCountBits = sizeof(Real) == 4 ? 20 : 32;
  static constexpr int kCountShift = kCountBits + Fields::kDigits - 1;
  static_assert(kCountShift + kCountBits < 8 * sizeof(Bin));

 public:
  using Entry = Fields;
  static constexpr std::uint64_t kCapacity = std::uint64_t{1} << kCountBits;

  template <class Number>
  static Entry entry_of(Factors<Number> factors, bool product) {
    const Real left = factors.left;
    return Fields(product ? left * factors.right : left);
  }

  void add(Entry term) { bins_[term.head()] += term.fraction() | Bin{1} << kCountShift; }

  void flush(LongAccumulator& total) {
    for (typename Fields::Bits head = 0; head < Fields::kHeads; ++head) {
      if (bins_[head] == 0) continue;
      const Bin count = bins_[head] >> kCountShift;
      const Bin fractions = bins_[head] - (count << kCountShift);
      bins_[head] = 0;
      const Real unit = Fields::of_head(head);
      if (const Fields fields(unit); fields.finite()) {
        total.add(fields.negative(), count * fields.mantissa() + fractions, fields.exponent());
      } else {
        total.add(fractions == 0 ? unit : std::numeric_limits<Real>::quiet_NaN());
      }
    }
  }

 private:
  std::array<Bin, Fields::kHeads> bins_{};
};

// For products of two f64, whose 106 bits and range no floating-point type holds.
class ProductBins {
  using Fields = FloatFields<double>;
  static constexpr int kLeast = 2 * Fields::kLeastExponent;
  static constexpr std::size_t kExponents = 2 * Fields::kGreatestExponent - kLeast + 1;

 public:
  using Entry = Factors<double>;
  static constexpr std::uint64_t kCapacity = std::uint64_t{1} << (128 - 2 * Fields::kDigits);

  static Entry entry_of(Entry factors, bool /*product*/) { return factors; }

  void add(Entry term) {
    const Fields left(term.left);
    const Fields right(term.right);
    if (!left.finite() || !right.finite()) [[unlikely]] {
      non_finite_ += term.left * term.right;
      return;
    }
    const auto exponent = static_cast<std::size_t>(left.exponent() + right.exponent() - kLeast);
    bins_[2 * exponent + (left.negative() != right.negative() ? 1 : 0)] +=
        Uint128{left.mantissa()} * right.mantissa();
  }

  void flush(LongAccumulator& total) {
    total.add(std::exchange(non_finite_, 0));
    for (std::size_t bin = 0; bin < bins_.size(); ++bin) {
      if (bins_[bin] == 0) continue;
      total.add(bin % 2 == 1, std::exchange(bins_[bin], 0), static_cast<int>(bin / 2) + kLeast);
    }
  }

 private:
  std::array<Uint128, 2 * kExponents> bins_{};
  double non_finite_ = 0;
};

// The product of two narrower floats is exact in f64.
template <Term kind, class T>
using BinsFor = std::conditional_t<
    !multiplies(kind), TermBins<Arithmetic<T>>,
    std::conditional_t<std::is_same_v<T, double>, ProductBins, TermBins<double>>>;

}  // namespace rb::host
