#pragma once

#include <algorithm>
#include <array>

#include "backends/host/float_fields.h"
#include "backends/host/long_accumulator.h"
#include "backends/host/terms.h"
#include "backends/host/tile.h"

namespace rb::host {

// Sums any terms exactly, with one integer addition each: a term's mantissa goes to the bin of
// its sign and exponent. The bins are flushed to a long accumulator before one can overflow.
template <Op op, class T>
class ExponentBins {
  using Fields = FloatFields<Arithmetic<T>>;
  using Bin = std::conditional_t<std::is_same_v<T, double>, Uint128, std::uint64_t>;
  static constexpr int kFactors = multiplies(op) ? 2 : 1;
  static constexpr int kSpareBits = 8 * static_cast<int>(sizeof(Bin)) - kFactors * Fields::kDigits;
  static constexpr std::uint64_t kFlushInterval = std::uint64_t{1} << std::min(kSpareBits, 63);
  static constexpr std::size_t kShifts = kFactors * Fields::kLargestShift + 1;

 public:
  void add(const Piece& piece, LongAccumulator& total) {
    const auto xs = piece.xs<T>();
    const auto ys = piece.ys<T>();
    if (pending_ + xs.size() > kFlushInterval) flush(total);
    pending_ += xs.size();
    for (std::size_t i = 0; i < xs.size(); ++i) {
      const auto factors = factors_of<op>(xs[i], ys[i]);
      const Fields left(factors.left);
      const Fields right(factors.right);
      if (!left.finite() || !right.finite()) [[unlikely]] {
        total.add(static_cast<double>(factors.left) * factors.right);
      } else if constexpr (multiplies(op)) {
        bin(left.shift() + right.shift(), left.negative() != right.negative()) +=
            Bin{left.mantissa()} * right.mantissa();
      } else {
        bin(left.shift(), left.negative()) += left.mantissa();
      }
    }
  }

  void flush(LongAccumulator& total) {
    if (pending_ == 0) return;
    pending_ = 0;
    for (std::size_t shift = 0; shift < kShifts; ++shift) {
      for (const bool negative : {false, true}) {
        Bin& sum = bin(shift, negative);
        if (sum == 0) continue;
        total.add(negative, sum, static_cast<int>(shift) + kFactors * Fields::kLeastExponent);
        sum = 0;
      }
    }
  }

 private:
  Bin& bin(std::size_t shift, bool negative) { return bins_[2 * shift + (negative ? 1 : 0)]; }

  std::array<Bin, 2 * kShifts> bins_{};
  std::uint64_t pending_ = 0;
};

}  // namespace rb::host
