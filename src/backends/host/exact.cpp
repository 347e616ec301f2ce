// The true sum, rounded once. A tile is first summed in f64 vectors, and that sum is kept if the
// processor's inexact flag shows that nothing was rounded. Any other tile goes through integer
// bins, a term at a time. Both feed one long accumulator, so the path cannot change the answer.
#include "backends/host/exact_totals.h"
#include "backends/host/exponent_bins.h"
#include "backends/host/inexact_flag.h"
#include "backends/host/partials.h"
#include "backends/host/threaded_strategy.h"

namespace rb::host {
namespace {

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

  bool try_to_add(const Tile& tile, auto argument, LongAccumulator& total) {
    forget_rounding();
    // The compiler cannot move arithmetic out of a call through a pointer.
    const auto sums = kernel_(tile, argument);
    const auto parts = std::bit_cast<std::array<double, sizeof sums / sizeof(double)>>(sums);
    const bool is_rounded = !std::is_same_v<Kernel, SliceKernel> && rounding_happened();
    if (is_rounded || !std::ranges::all_of(parts, is_finite)) {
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

// Adds the terms of one share to a total, by the quickest path that takes them.
template <Term kind, class T>
class ExactSum {
  using Bins = BinsFor<kind, T>;
  // Terms of at most 24 bits, which leave room in an f64 for exponents that differ.
  static constexpr bool kShortTerms = sizeof(T) * (multiplies(kind) ? 2 : 1) <= sizeof(float);
  static constexpr bool kLongTerms = std::is_same_v<Bins, ProductBins>;
  using SplitKernel = std::conditional_t<kLongTerms, ProductKernel, SumKernel>;

 public:
  static constexpr std::size_t kScratchBytes = round_up(sizeof(Bins), kLineBytes);

  struct Paths {
    Paths(Type type, const Kernels& kernels) : slices(kernels.slices(kind, type)) {
      if (!inexact_flag_works()) return;
      if (kShortTerms) wide = kernels.sum(Summation::wide, kind, type);
      if constexpr (kLongTerms) {
        split = kernels.f64_products(kind);
      } else {
        split = kernels.sum(Summation::split, kind, type);
      }
    }

    SumKernel wide = nullptr;
    SplitKernel split = nullptr;
    SliceKernel slices;
  };

  ExactSum(const Paths& paths, std::byte* scratch, LongAccumulator& total)
      : wide_(paths.wide),
        split_(paths.split),
        slices_(paths.slices),
        scratch_(scratch),
        total_(total) {}

  void add(const Tile& tile) {
    if (wide_.is_due() && wide_.try_to_add(tile, 1.0, total_)) return;
    if (split_.is_due() && split_.try_to_add(tile, splitting_scale<kind, T>(tile), total_)) return;
    std::span<const Piece> remaining = tile;
    if constexpr (std::is_same_v<Bins, TermBins<float>>) {
      if (slices_.is_due()) {
        Bins* bins = ++sliced_ > kTilesWithoutBins ? bins_with_room_for(tile.back()) : nullptr;
        if (slices_.try_to_add(tile, bins, total_)) return;
        if (bins != nullptr) remaining = remaining.first(kStreams - 1);
      }
    }
    for (const Piece& piece : remaining) add(piece);
  }

  void add(const Piece& piece) {
    const std::size_t count = piece.xs<T>().size();
    if (bins_ == nullptr && worth_binning_ > count) {
      worth_binning_ -= count;
      return add_one_by_one(piece, total_);
    }
    add_to_bins(piece, *bins_with_room_for(piece));
  }

  // Makes the total complete.
  void flush() {
    if (bins_ != nullptr) bins_->flush(total_);
    binned_ = 0;
  }

 private:
  // Bins speed up the slices, but a share this short would not repay their flush.
  static constexpr std::uint64_t kTilesWithoutBins = 16;

  Bins* bins_with_room_for(const Piece& piece) {
    const std::size_t count = piece.xs<T>().size();
    if (bins_ == nullptr) bins_ = new (scratch_) Bins;
    if (binned_ + count > Bins::kCapacity) flush();
    binned_ += count;
    return bins_;
  }

  static void add_one_by_one(const Piece& piece, LongAccumulator& total) {
    for (std::size_t i = 0; i < piece.xs<T>().size(); ++i) {
      const auto factors = factors_of<kind>(piece.xs<T>()[i], piece.ys<T>()[i]);
      const FloatFields<double> left(factors.left);
      const FloatFields<double> right(factors.right);
      if (kLongTerms && left.finite() && right.finite()) {
        total.add(left.negative() != right.negative(), Uint128{left.mantissa()} * right.mantissa(),
                  left.exponent() + right.exponent());
      } else {
        total.add(static_cast<double>(factors.left) * factors.right);
      }
    }
  }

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

  FastPath<SumKernel> wide_;
  FastPath<SplitKernel> split_;
  FastPath<SliceKernel> slices_;
  std::byte* scratch_;
  LongAccumulator& total_;
  Bins* bins_ = nullptr;  // clearing them takes a while, so it waits until they are needed
  std::uint64_t worth_binning_ = sizeof(Bins) / kLineBytes;  // terms
  std::uint64_t binned_ = 0;
  std::uint64_t sliced_ = 0;  // tiles
};

template <Term kind, class T>
class Exact : public Method {
  using Terms = ExactSum<kind, T>;
  using Elements = ExactSum<Term::element, T>;

 public:
  using Partial = ExactTotals;
  static constexpr std::size_t kScratchBytes =
      Terms::kScratchBytes + (kind == Term::square ? Elements::kScratchBytes : 0);

  // With a format, its answers are partials.
  Exact(const Problem& problem, const Kernels& kernels, const std::optional<PartialFormat>& format)
      : op_(problem.op),
        type_(problem.result_type()),
        ddof_(problem.ddof),
        format_(format),
        term_paths_(scalar_of(problem.working_type()), kernels),
        element_paths_(scalar_of(problem.working_type()), kernels) {}

  static ReadAs reads(const Problem& problem) {
    return {problem.working_type(), info(problem.op).skips_nan()};
  }

  Partial reduce(const Reader& reader, Range range, std::byte* scratch) const {
    ExactTotals totals;
    Terms terms(term_paths_, scratch, totals.terms);
    Elements elements(element_paths_, scratch + Terms::kScratchBytes, totals.elements);
    const bool is_variance = kind == Term::square && info(op_).family == Family::variance;
    const auto add = [&](const auto& tile_or_piece) {
      terms.add(tile_or_piece);  // first, since it has more to do while it waits for memory
      if (is_variance) elements.add(tile_or_piece);
    };
    reader.walk(range, true, add, add);
    terms.flush();
    elements.flush();
    totals.count = range.count - reader.nans();
    return totals;
  }

  static void merge(const Reader& /*reader*/, Partial& totals, const Partial& later) {
    totals.add(later);
  }

  [[nodiscard]] std::size_t answer_bytes() const {
    return format_ ? format_->cells * sizeof(std::int64_t) : info(type_).bytes;
  }

  void write(const Partial& totals, std::byte* out) const {
    if (format_) return write_partial(*format_, totals, reinterpret_cast<std::int64_t*>(out));
    const Value answer = totals.answer(op_, type_, ddof_);
    std::memcpy(out, &answer.bits, info(type_).bytes);
  }

 private:
  Op op_;
  Type type_;
  std::uint64_t ddof_;
  std::optional<PartialFormat> format_;
  typename Terms::Paths term_paths_;
  typename Elements::Paths element_paths_;
};

std::shared_ptr<Reducer> reducer_of_totals(const Problem& problem, const Kernels& kernels,
                                           unsigned threads, Kernels::Lanes lanes,
                                           const std::optional<PartialFormat>& format) {
  const Operator& op = info(problem.op);
  const Term term = op.family == Family::variance ? Term::square : op.term;
  return visit_real_sum(term, scalar_of(problem.working_type()), [&]<Term kTerm, class T>() {
    return reducer_by(Exact<kTerm, T>(problem, kernels, format), problem, threads,
                      std::move(lanes));
  });
}

}  // namespace

std::shared_ptr<Reducer> exact_reducer(const Problem& problem, const Kernels& kernels,
                                       unsigned threads, const Params& /*params*/) {
  const Operator& op = info(problem.op);
  // One long sum is as fast without lanes, and no data leaves it in doubt.
  const bool wants_lanes = !problem.is_whole() || op.family != Family::additive || op.skips_nan();
  return reducer_of_totals(problem, kernels, threads,
                           wants_lanes ? kernels.certified_lanes(problem) : nullptr, {});
}

std::shared_ptr<Reducer> real_partial_reducer(const Problem& problem, const Kernels& kernels,
                                              unsigned threads, const Params& /*params*/) {
  // A long row is faster alone, but for a plain sum that would be copied to drop its NaN.
  constexpr std::uint64_t kLeastAlone = 4096;
  const bool is_long_row =
      problem.is_whole() || (problem.form() == Form::rows && problem.length() >= kLeastAlone);
  const bool wants_lanes = !is_long_row || problem.op == Op::nansum || problem.op == Op::nanmean;
  return reducer_of_totals(problem, kernels, threads,
                           wants_lanes ? kernels.partial_lanes(problem) : nullptr,
                           PartialFormat(problem.op, problem.type));
}

}  // namespace rb::host
