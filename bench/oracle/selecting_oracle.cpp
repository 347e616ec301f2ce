// Minima, maxima and their positions. Each element gets an integer rank, and the highest wins.

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "core/problem.h"
#include "inputs/parallel.h"
#include "inputs/scalar.h"
#include "oracle/oracle.h"

namespace rb {
namespace {

template <Type type>
struct Ranking {
  using Rank = std::make_signed_t<Word<type>>;
  static constexpr Rank kLowest = std::numeric_limits<Rank>::min();
  static constexpr Rank kHighest = std::numeric_limits<Rank>::max();  // among floats, NaN's alone

  explicit Ranking(Op op)
      : flip(definition(op).of == Of::negated_value ? -1 : 0),
        heed_sign(definition(op).of == Of::magnitude ? 0 : -1),
        join_zeros(definition(op).is_index() ? -1 : 0) {}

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
    return static_cast<Rank>((rank & ~nan) | (kHighest & nan));
  }

  // Masks of all ones or none.
  Rank flip;
  Rank heed_sign;
  Rank join_zeros;
};

template <Type type>
class SelectingOracle final : public Oracle {
  using Rank = typename Ranking<type>::Rank;

 public:
  explicit SelectingOracle(Op op) : op_(op), rank_(op) {}

  void add(std::span<const std::byte> x, std::span<const std::byte> /*y*/) override {
    const std::size_t count = x.size() / info(type).bytes;
    std::vector<Rank> highest(ceil_div(count, kChunk));
    for_each_chunk(count, [&](std::size_t begin, std::size_t end) {
      highest[begin / kChunk] = vectorised([=, rank = rank_] {
        Rank best = Ranking<type>::kLowest;
        for (auto i = begin; i < end; ++i) best = std::max(best, rank(x.data(), i));
        return best;
      });
    });
    std::size_t begin = count;
    for (std::size_t chunk = 0; chunk < highest.size(); ++chunk) {
      const bool ties = highest[chunk] == best_ && (seen_ + chunk == 0 || takes_last());
      if (highest[chunk] <= best_ && !ties) continue;
      best_ = highest[chunk];
      begin = chunk * kChunk;
    }
    for (auto i = begin; i < std::min(begin + kChunk, count); ++i) {
      if (rank_(x.data(), i) != best_) continue;
      index_ = static_cast<std::int64_t>(seen_ + i);
      winner_ = load<Stored<type>>(x.data(), i);
      if (!takes_last()) break;
    }
    seen_ += count;
  }

  Expected finish() override {
    if (!definition(op_).is_index()) return {.value = extreme(), .has_nan = has_nan()};
    return {.value = Value::of(Type::i64, index_ + definition(op_).first_index),
            .has_nan = has_nan()};
  }

 private:
  [[nodiscard]] bool has_nan() const {
    return !is_integer(type) && best_ == Ranking<type>::kHighest;
  }
  [[nodiscard]] bool takes_last() const {
    return definition(op_).answer == Answer::last_index && !has_nan();
  }

  [[nodiscard]] Value extreme() const {
    constexpr Type kResult = info(type).arithmetic;
    using Limits = std::numeric_limits<Stored<kResult>>;
    auto number = definition(op_).of == Of::negated_value ? Limits::max() : Limits::lowest();
    if constexpr (!is_integer(type)) number *= Limits::infinity();
    if constexpr (info(type).bytes == 2) {
      if (seen_ > 0) number = to_float(winner_);
    } else if constexpr (!is_complex(type)) {
      if (seen_ > 0) number = winner_;
    }
    if (has_nan()) number = Limits::quiet_NaN();
    return Value::of(kResult, number);
  }

  Op op_;
  Ranking<type> rank_;
  std::uint64_t seen_ = 0;
  Rank best_ = Ranking<type>::kLowest;
  std::int64_t index_ = -1;
  Stored<type> winner_{};
};

}  // namespace

std::unique_ptr<Oracle> selecting_oracle(Op op, Type type) {
  return visit(type, [op](auto tag) -> std::unique_ptr<Oracle> {
    return std::make_unique<SelectingOracle<tag()>>(op);
  });
}

}  // namespace rb
