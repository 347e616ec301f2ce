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
  explicit FastPath(Kernel kernel) : kernel_(inexact_flag_works() ? kernel : nullptr) {}

  void restart() { resting_ = next_rest_ = 0; }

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
template <Op op, class T>
double splitting_scale(const Tile& tile) {
  constexpr int kTypicalExponent = 38;
  constexpr int kGreatestScale = 960;
  constexpr std::size_t kSamples = 4;
  double largest = 0;
  for (const Piece& piece : tile) {
    for (std::size_t i = 0; i < kSamples; ++i) {
      const auto [left, right] = factors_of<op>(piece.xs<T>()[i], piece.ys<T>()[i]);
      largest = std::max(largest, std::abs(static_cast<double>(left) * right));
    }
  }
  if (!std::isnormal(largest)) return 1;
  return std::ldexp(1.0, std::min(kTypicalExponent - std::ilogb(largest), kGreatestScale));
}

template <Op op, class T>
class ExactSum final : public Partial {
 public:
  ExactSum(const Problem& problem, const Kernels& kernels)
      : Partial(problem),
        type_(problem.result_type()),
        wide_(kShortTerms ? kernels.sum(Summation::wide, op, problem.type) : nullptr),
        split_(split_kernel(kernels, problem.type)) {}

  void reduce(Range range) override {
    total_ = {};
    wide_.restart();
    split_.restart();
    reader.walk(
        range, true, [&](const Tile& tile) { add(tile); }, [&](const Piece& piece) { add(piece); });
    flush();
  }

  void merge(const Partial& later) override {
    total_.add(static_cast<const ExactSum&>(later).total_);
  }

  [[nodiscard]] Value finish() const override { return total_.rounded(type_); }

 private:
  // Terms of at most 24 bits, which leave room in an f64 for exponents that differ.
  static constexpr bool kShortTerms = sizeof(T) * (multiplies(op) ? 2 : 1) <= sizeof(float);

  using Bins = BinsFor<op, T>;
  static constexpr bool kLongTerms = std::is_same_v<Bins, ProductBins>;

  static auto split_kernel(const Kernels& kernels, [[maybe_unused]] Type type) {
    if constexpr (kLongTerms) {
      return kernels.f64_products(op);
    } else {
      return kernels.sum(Summation::split, op, type);
    }
  }

  void add(const Tile& tile) {
    if (wide_.is_due() && wide_.try_to_add(tile, 1, total_)) return;
    if (split_.is_due() && split_.try_to_add(tile, splitting_scale<op, T>(tile), total_)) return;
    for (const Piece& piece : tile) add(piece);
  }

  void add(const Piece& piece) {
    const auto xs = piece.xs<T>();
    const auto ys = piece.ys<T>();
    if (binned_ + xs.size() > Bins::kCapacity) flush();
    binned_ += xs.size();
    const auto term = [&](std::size_t i) {
      return Bins::term_of(factors_of<op>(xs[i], ys[i]), multiplies(op));
    };
    // Some processors hold a load back until the address of every earlier store is known.
    std::size_t i = 0;
    for (; i + 4 <= xs.size(); i += 4) {
      for (const auto loaded : {term(i), term(i + 1), term(i + 2), term(i + 3)}) bins_.add(loaded);
    }
    for (; i < xs.size(); ++i) bins_.add(term(i));
  }

  void flush() {
    if (std::exchange(binned_, 0) != 0) bins_.flush(total_);
  }

  Type type_;
  FastPath<SumKernel> wide_;
  FastPath<std::conditional_t<kLongTerms, ProductKernel, SumKernel>> split_;
  LongAccumulator total_;
  Bins bins_;
  std::uint64_t binned_ = 0;
};

class Exact final : public ThreadedStrategy {
 public:
  Exact()
      : ThreadedStrategy("exact", "the true sum, rounded once", "exact.cpp",
                         {.correctly_rounded = true}) {}

 private:
  [[nodiscard]] std::uint64_t least_share_bytes() const override { return 1 << 20; }

  [[nodiscard]] std::optional<Skip> beyond_scope(const Problem& problem) const override {
    return unless_real_sum(problem);
  }

  [[nodiscard]] PartialPtr make_partial(const Problem& problem, const Kernels& kernels,
                                        const Params& /*params*/) const override {
    return visit_real_sum(problem.op, problem.type, [&]<Op op, class T>() -> PartialPtr {
      return std::make_unique<ExactSum<op, T>>(problem, kernels);
    });
  }
};

}  // namespace

StrategyPtr exact_strategy() { return std::make_shared<Exact>(); }

}  // namespace rb::host
