// The true sum, rounded once. A tile is first summed in f64 vectors, and that sum is kept if the
// processor's inexact flag shows that nothing was rounded. Any other tile goes through integer
// bins, a term at a time. Both feed one long accumulator, so the path cannot change the answer.
#include <cfenv>

#include "backends/host/exponent_bins.h"
#include "backends/host/threaded_strategy.h"

namespace rb::host {
namespace {

bool rounding_happened() { return std::fetestexcept(FE_INEXACT) != 0; }

void forget_rounding() {
  if (rounding_happened()) std::feclearexcept(FE_INEXACT);  // clearing costs far more than testing
}

// Valgrind and some emulators never raise the flag.
bool inexact_flag_works() {
  forget_rounding();
  volatile double third = 1;
  third = third / 3;
  return rounding_happened();
}

// A vector kernel that is exact on some data. After each failure in a row it sits out more tiles,
// so data that defeats it pays little for the attempts.
template <class Kernel>
class FastPath {
 public:
  explicit FastPath(Kernel kernel) : kernel_(kernel) {}

  bool is_due() {
    if (resting_ == 0) return kernel_ != nullptr;
    --resting_;
    return false;
  }

  bool try_to_add(const Tile& tile, double scale, LongAccumulator& total) {
    forget_rounding();
    // The compiler cannot move arithmetic out of a call through a pointer.
    const auto sums = kernel_(tile, scale);
    const auto parts = std::bit_cast<std::array<double, sizeof sums / sizeof(double)>>(sums);
    if (rounding_happened() || !std::ranges::all_of(parts, is_finite)) {
      resting_ = next_rest_;
      next_rest_ = std::min(2 * next_rest_ + 1, kLongestRest);
      return false;
    }
    next_rest_ = 0;
    for (const double part : parts) total.add(part);
    return true;
  }

 private:
  static constexpr unsigned kLongestRest = 63;

  static bool is_finite(double part) { return std::isfinite(part); }

  Kernel kernel_;
  unsigned resting_ = 0;
  unsigned next_rest_ = 0;
};

// A scale that brings typical terms near 2^38: their whole parts leave 15 bits for a piece's sum,
// and their fractions reach some 80 bits down. A poor guess only sends the tile to the bins.
template <Term kind, class T>
double splitting_scale(const Tile& tile) {
  constexpr int kTypicalExponent = 38;
  constexpr int kGreatestScale = 960;
  constexpr std::size_t kSamples = 4;
  double largest = 0;
  for (const Piece& piece : tile) {
    for (std::size_t i = 0; i < kSamples; ++i) {
      const auto [left, right] = factors_of<kind>(piece.xs<T>()[i], piece.ys<T>()[i]);
      largest = std::max(largest, std::abs(static_cast<double>(left) * right));
    }
  }
  if (!std::isnormal(largest)) return 1;
  return std::ldexp(1.0, std::min(kTypicalExponent - std::ilogb(largest), kGreatestScale));
}

template <Term kind, class T>
class ExactSum : public Method {
  using Bins = BinsFor<kind, T>;

 public:
  using Partial = LongAccumulator;
  static constexpr std::size_t kScratchBytes = sizeof(Bins);
  static constexpr std::uint64_t kLeastShareBytes = 1 << 20;

  ExactSum(const Problem& problem, const Kernels& kernels) : type_(problem.result_type()) {
    static const bool can_prove = inexact_flag_works();
    if (!can_prove) return;
    if (kShortTerms) wide_ = kernels.sum(Summation::wide, kind, problem.working_type());
    if constexpr (kLongTerms) {
      split_ = kernels.f64_products(kind);
    } else {
      split_ = kernels.sum(Summation::split, kind, problem.working_type());
    }
  }

  Partial reduce(const Reader& reader, Range range, std::byte* scratch) const {
    LongAccumulator total;
    FastPath wide(wide_);
    FastPath split(split_);
    Bins* bins = nullptr;  // clearing them takes a while, so it waits until they are needed
    std::uint64_t binned = 0;
    const auto add_piece = [&](const Piece& piece) {
      if (bins == nullptr) bins = new (scratch) Bins;
      if (binned + piece.xs<T>().size() > Bins::kCapacity) {
        bins->flush(total);
        binned = 0;
      }
      binned += piece.xs<T>().size();
      add_to_bins(piece, *bins);
    };
    const auto add_tile = [&](const Tile& tile) {
      if (wide.is_due() && wide.try_to_add(tile, 1, total)) return;
      if (split.is_due() && split.try_to_add(tile, splitting_scale<kind, T>(tile), total)) return;
      for (const Piece& piece : tile) add_piece(piece);
    };
    reader.walk(range, true, add_tile, add_piece);
    if (bins != nullptr) bins->flush(total);
    return total;
  }

  static void merge(const Reader& /*reader*/, Partial& total, const Partial& later) {
    total.add(later);
  }

  [[nodiscard]] Value finish(const Partial& total) const { return total.rounded(type_); }

 private:
  // Terms of at most 24 bits, which leave room in an f64 for exponents that differ.
  static constexpr bool kShortTerms = sizeof(T) * (multiplies(kind) ? 2 : 1) <= sizeof(float);
  static constexpr bool kLongTerms = std::is_same_v<Bins, ProductBins>;

  static void add_to_bins(const Piece& piece, Bins& bins) {
    const auto xs = piece.xs<T>();
    const auto ys = piece.ys<T>();
    const auto at = [&](std::size_t i) {
      return Bins::entry_of(factors_of<kind>(xs[i], ys[i]), multiplies(kind));
    };
    // Some processors hold a load back until the address of every earlier store is known.
    std::size_t i = 0;
    for (; i + 4 <= xs.size(); i += 4) {
      for (const auto loaded : {at(i), at(i + 1), at(i + 2), at(i + 3)}) bins.add(loaded);
    }
    for (; i < xs.size(); ++i) bins.add(at(i));
  }

  Type type_;
  SumKernel wide_ = nullptr;
  std::conditional_t<kLongTerms, ProductKernel, SumKernel> split_ = nullptr;
};

}  // namespace

std::shared_ptr<Reducer> exact_reducer(const Problem& problem, const Kernels& kernels,
                                       unsigned threads, const Params& /*params*/) {
  return visit_real_sum(info(problem.op).term, problem.working_type(), [&]<Term kTerm, class T>() {
    return reducer_by(ExactSum<kTerm, T>(problem, kernels), problem, threads);
  });
}

}  // namespace rb::host
