// Minima, maxima and their positions. Each element gets an integer rank, and the highest wins.

#include <algorithm>
#include <cmath>
#include <limits>

#include "inputs/scalar.h"
#include "oracle/tally.h"

namespace rb {
namespace {

template <Type type>
struct Ranking {
  using Rank = std::make_signed_t<Word<type>>;
  static constexpr Rank kLowest = std::numeric_limits<Rank>::min();
  static constexpr Rank kHighest = std::numeric_limits<Rank>::max();

  explicit Ranking(Op op)
      : flip(definition(op).of == Of::negated_value ? -1 : 0),
        heed_sign(definition(op).of == Of::magnitude ? 0 : -1),
        join_zeros(definition(op).is_index() ? -1 : 0),
        of_nan(definition(op).skips_nan ? kLowest : kHighest) {}

  Rank operator()(const std::byte* array, std::size_t index) const {
    if constexpr (is_integer(type)) {
      return load<Rank>(array, index) ^ flip ^ (is_unsigned(type) ? kLowest : 0);
    } else if constexpr (is_complex(type)) {
      const auto part = [&](std::size_t i) {
        return std::fabs(load<Stored<scalar_of(type)>>(array, i));
      };
      return of_float(std::bit_cast<Rank>(part(2 * index) + part(2 * index + 1)));
    } else {
      return of_float(load<Rank>(array, index));
    }
  }

  [[nodiscard]] Rank of_float(Rank bits) const {
    const auto magnitude = static_cast<Rank>(bits & kHighest);
    // Masks and not conditions, which would keep the loop from being vectorised.
    constexpr int kTopBit = 8 * sizeof(Rank) - 1;
    const auto negative = static_cast<Rank>(bits >> kTopBit & heed_sign);
    const auto nan =
        static_cast<Rank>(static_cast<Rank>(format_of(type).infinity() - magnitude) >> kTopBit);
    const auto rank = static_cast<Rank>(((magnitude ^ negative) - (negative & join_zeros)) ^ flip);
    return static_cast<Rank>((rank & ~nan) | (of_nan & nan));
  }

  // Masks of all ones or none.
  Rank flip;
  Rank heed_sign;
  Rank join_zeros;

  Rank of_nan;  // no other float has it
};

template <Type type>
class SelectingTally {
  using Rank = typename Ranking<type>::Rank;

 public:
  explicit SelectingTally(Op op) : meaning_(&definition(op)), rank_(op) {}

  // Only the run that holds the winner is searched for its place.
  void add(const std::byte* x, const std::byte* /*y*/, std::size_t count) {
    constexpr std::size_t kRun = 512;
    std::size_t from = count;
    for (std::size_t begin = 0; begin < count; begin += kRun) {
      const std::size_t end = std::min(begin + kRun, count);
      const Rank highest = vectorised_if_long(count, [=, rank = rank_] {
        Rank best = Ranking<type>::kLowest;
        for (auto i = begin; i < end; ++i) best = std::max(best, rank(x, i));
        return best;
      });
      if (seen_ + begin > 0 && !yields_to(highest)) continue;
      best_ = highest;
      from = begin;
    }
    for (auto i = from; i < std::min(from + kRun, count); ++i) {
      if (rank_(x, i) != best_) continue;
      index_ = static_cast<std::int64_t>(seen_ + i);
      winner_ = load<Stored<type>>(x, i);
      if (!yields_to(best_)) break;
    }
    seen_ += count;
  }

  void merge(const SelectingTally& later) {
    if (later.seen_ > 0 && (seen_ == 0 || yields_to(later.best_))) {
      best_ = later.best_;
      index_ = static_cast<std::int64_t>(seen_) + later.index_;
      winner_ = later.winner_;
    }
    seen_ += later.seen_;
  }

  [[nodiscard]] Expected finish() const {
    return {.value = meaning_->is_index() ? Value::of(Type::i64, index_ + meaning_->first_index)
                                          : extreme(),
            .has_nan = is_nan() && !meaning_->skips_nan};
  }

 private:
  [[nodiscard]] bool is_nan() const { return !is_integer(type) && best_ == rank_.of_nan; }
  [[nodiscard]] bool yields_to(Rank later) const {
    return later > best_ || (later == best_ && meaning_->answer == Answer::last_index && !is_nan());
  }

  [[nodiscard]] Value extreme() const {
    constexpr Type kResult = info(type).arithmetic;
    using Limits = std::numeric_limits<Stored<kResult>>;
    auto number = meaning_->of == Of::negated_value ? Limits::max() : Limits::lowest();
    if constexpr (!is_integer(type)) number *= Limits::infinity();
    if constexpr (info(type).bytes == 2) {
      if (seen_ > 0) number = to_float(winner_);
    } else if constexpr (!is_complex(type)) {
      if (seen_ > 0) number = winner_;
    }
    if (is_nan()) number = Limits::quiet_NaN();
    return Value::of(kResult, number);
  }

  const Definition* meaning_;
  Ranking<type> rank_;
  std::uint64_t seen_ = 0;
  Rank best_ = Ranking<type>::kLowest;
  std::int64_t index_ = -1;
  Stored<type> winner_{};
};

}  // namespace

std::unique_ptr<Oracle> selecting_oracle(Op op, Type type) {
  return visit(type, [op](auto tag) { return oracle_of(tag(), SelectingTally<tag()>(op)); });
}

}  // namespace rb
