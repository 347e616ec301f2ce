// Floating-point sums in integer arithmetic. A term is a whole mantissa times a power of two:
// mantissas are totalled in one bin for each sign and power, and the bins in two long integers.

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <mutex>
#include <vector>

#include "inputs/parallel.h"
#include "inputs/scalar.h"
#include "oracle/natural.h"
#include "oracle/oracle.h"

namespace rb {
namespace {

// What is known of some terms. Each array holds the positive, then the negative.
struct Totals {
  std::array<Natural, 2> finite;
  std::array<bool, 2> infinite{};
  bool nan_term = false;
  bool nan_element = false;

  void merge(const Totals& other) {
    for (const int sign : {0, 1}) {
      finite[sign] += other.finite[sign];
      infinite[sign] |= other.infinite[sign];
    }
    nan_term |= other.nan_term;
    nan_element |= other.nan_element;
  }
};

// A finite scalar is mantissa * 2^shift of the type's least subnormal.
template <Type type>
struct Parts {
  static constexpr Format kFormat = format_of(type);
  static constexpr unsigned kSpecial = 2 * kFormat.bias();  // the shift of infinities and NaN
  static constexpr std::uint64_t kHiddenBit = std::uint64_t{1} << kFormat.fraction_bits;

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

enum class Terms { scalars, squares, products };

template <Type type, Terms kTerms>
Totals total_of(const std::byte* x, const std::byte* y, std::size_t begin, std::size_t end) {
  using Scalar = Parts<type>;
  using Bin = std::conditional_t<type == Type::f64, Uint128, std::uint64_t>;
  static_assert(kChunk <= 1 << 16, "a bin must hold a chunk of 48-bit products");
  constexpr std::size_t kShifts = Scalar::kSpecial * (kTerms == Terms::scalars ? 1 : 2);
  // Neighbours often share a bin. Copies of it spare each addition a wait for the one before.
  constexpr std::size_t kCopies = type == Type::f64 ? 1 : 4;

  Totals totals;
  const auto with_term = [&](std::size_t i, auto add) {
    const Scalar a(x, i);
    const Scalar b = kTerms == Terms::products ? Scalar(y, i) : a;
    const std::uint64_t sign = kTerms == Terms::scalars ? a.sign : a.sign ^ b.sign;
    if (a.shift == Scalar::kSpecial || b.shift == Scalar::kSpecial) [[unlikely]] {
      totals.infinite[sign] = true;
      totals.nan_element |= a.is_nan() || b.is_nan();
      totals.nan_term |= totals.nan_element || a.mantissa == 0 || b.mantissa == 0;
    } else if constexpr (kTerms == Terms::scalars) {
      add(sign, a.shift, a.mantissa);
    } else {
      add(sign, a.shift + b.shift, Bin{a.mantissa} * b.mantissa);
    }
  };
  const auto add_to_totals = [&](std::uint64_t sign, std::uint64_t shift, Bin amount) {
    totals.finite[sign].add(amount, static_cast<unsigned>(shift));
  };

  auto i = begin;
  if (end - begin > std::max<std::size_t>(kShifts, 256)) {
    std::vector<std::array<std::array<Bin, kCopies>, 2>> bins(kShifts);
    i = vectorised([&, i, end, bin = bins.data()]() mutable {
      for (; i + kCopies <= end; i += kCopies) {
#pragma GCC unroll 4
        for (std::size_t copy = 0; copy < kCopies; ++copy) {
          with_term(i + copy, [&](std::uint64_t sign, std::uint64_t shift, Bin amount) {
            bin[shift][sign][copy] += amount;
          });
        }
      }
      return i;
    });
    for (std::size_t shift = 0; shift < kShifts; ++shift) {
      for (const int sign : {0, 1}) {
        Bin amount = 0;
        for (const Bin copy : bins[shift][sign]) amount += copy;
        if (amount != 0) add_to_totals(sign, shift, amount);
      }
    }
  }
  for (; i < end; ++i) with_term(i, add_to_totals);
  return totals;
}

template <Type type>
auto totaller(Op op) {
  if (definition(op).of == Of::product) return total_of<type, Terms::products>;
  if (definition(op).of == Of::square) return total_of<type, Terms::squares>;
  return total_of<type, Terms::scalars>;
}

class FloatSumOracle final : public Oracle {
 public:
  FloatSumOracle(Op op, Type type) : op_(op), scalar_(scalar_of(type)) {}

  void add(std::span<const std::byte> x, std::span<const std::byte> y) override {
    const auto total = scalar_ == Type::f16    ? totaller<Type::f16>(op_)
                       : scalar_ == Type::bf16 ? totaller<Type::bf16>(op_)
                       : scalar_ == Type::f32  ? totaller<Type::f32>(op_)
                                               : totaller<Type::f64>(op_);
    std::mutex mutex;
    for_each_chunk(x.size() / info(scalar_).bytes, [&](std::size_t begin, std::size_t end) {
      const Totals part = total(x.data(), y.data(), begin, end);
      const std::scoped_lock lock(mutex);
      totals_.merge(part);
    });
  }

  Expected finish() override {
    Natural all = totals_.finite[0];
    all += totals_.finite[1];
    const long double magnitude =
        scaled(is_root() ? all.root_rounded_to_odd() : all.rounded_to_odd());
    const bool is_signed = of() == Of::value || of() == Of::product;
    const auto [above, below] = totals_.infinite;

    long double result = is_signed ? scaled(difference()) : magnitude;
    if (above || below) result = is_signed && below ? -HUGE_VALL : HUGE_VALL;
    if (totals_.nan_term || (is_signed && above && below)) {
      result = std::numeric_limits<long double>::quiet_NaN();
    }
    const Value value = scalar_ == Type::f64 ? Value::of(Type::f64, static_cast<double>(result))
                                             : Value::of(Type::f32, static_cast<float>(result));
    return {value, std::isfinite(value.to_double()) ? result - value.to_double() : 0,
            std::isfinite(result) ? magnitude : std::fabs(result), totals_.nan_element};
  }

 private:
  [[nodiscard]] Of of() const { return definition(op_).of; }
  [[nodiscard]] bool is_root() const { return definition(op_).answer == Answer::root_of_total; }

  [[nodiscard]] long double difference() const {
    const bool negative = totals_.finite[0] < totals_.finite[1];
    Natural larger = totals_.finite[negative ? 1 : 0];
    larger -= totals_.finite[negative ? 0 : 1];
    return negative ? -larger.rounded_to_odd() : larger.rounded_to_odd();
  }

  [[nodiscard]] long double scaled(long double units) const {
    const Format format = format_of(scalar_);
    const int least = 1 - format.bias() - format.fraction_bits;
    return std::ldexp(
        units, !is_root() && (of() == Of::product || of() == Of::square) ? 2 * least : least);
  }

  Op op_;
  Type scalar_;
  Totals totals_;
};

}  // namespace

std::unique_ptr<Oracle> float_sum_oracle(Op op, Type type) {
  return std::make_unique<FloatSumOracle>(op, type);
}

}  // namespace rb
