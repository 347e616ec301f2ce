// Every output gets a pattern of its own, unlike its neighbours'. So an element that is counted in
// the wrong output shows, and so do two outputs that change places.

#include "oracle/output_trials.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "inputs/computed.h"
#include "inputs/random.h"
#include "oracle/natural.h"
#include "oracle/pattern.h"
#include "oracle/winner_design.h"

namespace rb {
namespace {

// Below `count`, by a random word's high bits.
std::uint64_t one_of(std::uint64_t count, std::uint64_t word) {
  return static_cast<std::uint64_t>(Uint128{word} * count >> 64);
}

// A random word for each number within each output.
std::uint64_t word_for(Random random, const Place& place, std::uint64_t number) {
  return random(place.output * 0x100000001b3 + number);
}

// Whether this is the one place that was drawn from its window of 2^bits.
bool is_drawn(Random random, const Place& place, int bits) {
  const std::uint64_t window = place.index >> bits;
  return bits == 0 ||
         place.index == (window << bits) + (word_for(random, place, window) >> (64 - bits));
}

// At most 2^bits places of an output: both of its ends, and one in each window between. Gives this
// place's number among them.
std::optional<std::uint64_t> ordinal_if_spread(Random random, const Place& place, int bits) {
  const std::uint64_t at_an_end = std::uint64_t{1} << (bits - 3);
  if (place.length <= 8 * at_an_end || place.index < at_an_end) return place.index;
  if (place.length - place.index <= at_an_end) return 2 * at_an_end - (place.length - place.index);
  const int window_bits = ceil_log2(place.length) - bits + 1;
  if (!is_drawn(random, place, window_bits)) return std::nullopt;
  return 2 * at_an_end + (place.index >> window_bits);
}

// Where an output's winner and runner-up lie, and the word that decides what they are.
struct Choice {
  std::uint64_t winner;
  std::uint64_t runner_up;
  std::uint64_t word;
};

class TrialMaker {
 public:
  TrialMaker(const Problem& problem, const Partition& partition, std::uint64_t seed,
             NarrowType narrow)
      : problem_(problem),
        meaning_(definition(problem.op)),
        partition_(partition),
        seed_(seed),
        narrow_(narrow) {}

  std::vector<OutputsTrial> make(std::uint64_t spacing) {
    const bool has_markers = meaning_.is_statistic() || meaning_.answer == Answer::root_of_total ||
                             (narrow_ && meaning_.adds());
    const bool has_terms = meaning_.answer == Answer::total || meaning_.answer == Answer::parity;
    if (has_markers) {
      add_markers();
    } else if (has_terms) {
      add_totals();
    } else {
      add_winners(spacing);
    }
    if (meaning_.adds() && !is_integer(problem_.type) && !narrow_) add_lone_mantissas();
    if (meaning_.skips_nan) {
      OutputsTrial gaps = trials_.front();
      gaps.description += ", with NaN among them,";
      gaps.sources.x = with_gaps(gaps.sources.x, seed_);
      trials_.insert(trials_.begin(), std::move(gaps));
    }
    return std::move(trials_);
  }

 private:
  Random next_random() { return {seed_, kPatternStream + streams_++}; }

  // An array whose scalars `write(scalar, place, part)` sets, after `field` if there is one. `part`
  // is 1 for an imaginary one. Each block has its own copy of `write`.
  template <class Scalar, class Write>
  SourcePtr by_place(Write write, const Filler<Scalar>& field = {}) const {
    const unsigned pair = scalars_in(problem_.type) - 1;
    const Filler<Scalar> fill = [=, &partition = partition_](std::uint64_t first,
                                                             std::span<Scalar> block) {
      std::array<Place, kBlock> places;
      partition.locate(first >> pair, std::span(places).first(block.size() >> pair));
      if (field) field(first, block);
      Write own = write;
      for (std::size_t i = 0; i < block.size(); ++i) own(block[i], places[i >> pair], i & pair);
    };
    return computed(problem_.type, problem_.n(), fill);
  }

  void add_totals() {
    const bool has_signs = meaning_.of == Of::value || meaning_.of == Of::product;
    if (is_integer(problem_.type) || has_signs) {
      trials_.push_back({"whole numbers that add up exactly",
                         whole_numbers(problem_, std::max(partition_.longest(), 1UL), seed_)});
    }
    if (is_integer(problem_.type)) return;

    // No loss among these can cancel another.
    const int power = meaning_.of == Of::value || meaning_.of == Of::magnitude ? 1 : 2;
    const int digits =
        format_of(problem_.result_type()).digits() - (is_complex(problem_.type) ? 1 : 0);
    const SourcePtr x = by_place<double>([=, places = next_random(), numbers = next_random(),
                                          may_negate = meaning_.of != Of::value,
                                          most_bits = storable_bits(problem_.type)](
                                             double& scalar, const Place& place, unsigned part) {
      scalar = 0;
      if (!ordinal_if_spread(places, place, digits - power)) return;
      const int bits = std::clamp((digits - ceil_log2(place.length)) >> (power - 1), 1, most_bits);
      const std::uint64_t word = word_for(numbers, place, 2 * place.index + part);
      const std::uint64_t negative = may_negate ? -(word & 1) : 0;
      scalar = small_to_double(((1 + (word >> (64 - bits))) ^ negative) - negative);
    });
    trials_.push_back(
        {"whole numbers with terms of one sign", {x, meaning_.of == Of::product ? x : nullptr}});
  }

  // `ordinal_of(place)` tells where the markers lie. Each output's have a size of their own,
  // unless they must add up exactly.
  template <class Ordinal>
  void add_marker_trial(std::string description, Ordinal ordinal_of) {
    const SourcePtr x = by_place<double>(
        [=, meaning = meaning_, pair = scalars_in(problem_.type) - 1, numbers = next_random(),
         sizes = next_random(), background = marker_background(problem_.op),
         unit = narrow_ ? 1.0 / 32 : 1](double& scalar, const Place& place, unsigned part) {
          scalar = background;
          const std::optional<std::uint64_t> ordinal = ordinal_of(place);
          if (!ordinal) return;
          const std::uint64_t word = word_for(numbers, place, *ordinal / 2);
          if (part != (word >> 8 & pair)) return;
          const double number = marker(meaning, *ordinal, word);
          const double size = 32 + static_cast<int>(sizes(place.output) % 32);
          scalar = meaning.answer == Answer::total       ? number
                   : meaning.answer == Answer::logsumexp ? number + size / 32
                                                         : number * size * unit;
        });
    trials_.push_back({std::move(description),
                       {x, marker_weights(problem_.op, problem_.type, problem_.n())},
                       marker_slack(problem_.op, narrow_)});
  }

  void add_markers() {
    const int bits = marker_bits(problem_.op, narrow_);
    add_marker_trial("a few small numbers", [bits, places = next_random()](const Place& place) {
      return ordinal_if_spread(places, place, bits);
    });
    // Each output's markers then lie close together in one stretch, and the stretches take turns.
    constexpr std::uint64_t kMostTrials = 16;
    const std::uint64_t outputs = partition_.outputs();
    const std::uint64_t count = std::clamp<std::uint64_t>(
        ceil_div(2 * partition_.longest(), outputs << bits), 1, kMostTrials);
    const int most_bits = ceil_log2(count * outputs + 1) - 1;
    for (std::uint64_t trial = 0; trial < count; ++trial) {
      add_marker_trial(
          "small numbers in one stretch",
          [=, places = next_random()](const Place& place) -> std::optional<std::uint64_t> {
            const int length_bits = ceil_log2(place.length);
            const int stretch_bits = std::min(std::max(length_bits - bits, 1), most_bits);
            const int span_bits = std::max(length_bits - stretch_bits, 0);
            const int window_bits = std::max(span_bits - bits, 0);
            const std::uint64_t turn =
                (trial * outputs + place.output) % (((place.length - 1) >> span_bits) + 1);
            if (place.index >> span_bits != turn || !is_drawn(places, place, window_bits))
              return std::nullopt;
            return place.index >> window_bits;
          });
    }
  }

  // One element of each output fills its mantissa, and the rest are zeros.
  void add_lone_mantissas() {
    const int bits = format_of(problem_.type).fraction_bits;
    const auto full = [bits](std::uint64_t word) {
      return std::bit_cast<double>(std::bit_cast<std::uint64_t>(1.0) | (word >> (64 - bits) | 1)
                                                                           << (52 - bits));
    };
    Sources sources{
        by_place<double>([=, places = next_random(), pair = scalars_in(problem_.type) - 1](
                             double& scalar, const Place& place, unsigned part) {
          const std::uint64_t word = places(place.output);
          const bool is_here = place.index == one_of(place.length, word) && part == (word & pair);
          scalar = is_here ? full(mix(word)) : 0;
        })};
    if (meaning_.of == Of::product) {
      sources.y = computed(
          problem_.type, problem_.n(),
          by_index([=, random = next_random()](std::uint64_t i) { return full(random(i)); }));
    }
    const double epsilon = std::ldexp(1, -format_of(problem_.result_type()).fraction_bits);
    trials_.push_back({"one number that fills its mantissa",
                       sources,
                       {.relative = ulps_of_one_term(problem_.op) * epsilon}});
  }

  template <class Choose>
  void add_winner_trial(const char* description, Choose choose) {
    const Design design = design_for(problem_, next_random(), narrow_);
    struct Memo {
      std::uint64_t output = UINT64_MAX;
      Choice choice{};
    };
    const auto write = [=, memos = std::array<Memo, 16>()](
                           std::uint64_t& scalar, const Place& place, unsigned part) mutable {
      Memo& memo = memos[place.output % memos.size()];
      if (memo.output != place.output) memo = {place.output, choose(place)};
      const auto [winner, runner_up, word] = memo.choice;
      if (place.index != winner && place.index != runner_up) return;
      const Contenders both = design.contenders(word, word >> 61);
      scalar = (place.index == winner ? both.winner : both.runner_up)[part];
    };
    trials_.push_back({description, {by_place<std::uint64_t>(write, design.field)}, {}, narrow_});
  }

  void add_winners(std::uint64_t spacing) {
    // Two neighbours' winners touch, and each in turn is the greater.
    const Random words = next_random();
    for (const std::uint64_t trial : {0, 1, 2, 3}) {
      add_winner_trial("winners planted first and last", [=](const Place& place) {
        const std::uint64_t at = (place.output + trial) % 2 == 0 ? 0 : place.length - 1;
        return Choice{at, at, words(place.output) ^ -(trial / 2)};
      });
    }
    // Between them the outputs try 64 neighbours, and a place in each of the equal bands.
    constexpr std::uint64_t kNeighbours = 64;
    constexpr std::uint64_t kShuffle =
        1'000'003;  // a prime, so that running out of time spares no part
    const std::uint64_t outputs = partition_.outputs();
    const std::uint64_t bands =
        std::max(33UL, spacing > 0 ? ceil_div(partition_.longest(), spacing) : 0);
    const std::uint64_t slots = std::clamp(partition_.longest(), 1UL, kNeighbours + bands);
    const bool tries_all = slots == partition_.longest();
    for (std::uint64_t trial = 0; trial * outputs < slots; ++trial) {
      add_winner_trial(
          "winners with close runners-up", [=, random = next_random()](const Place& place) {
            const std::uint64_t turn = trial * outputs + place.output;
            const std::uint64_t slot = turn * kShuffle % slots;
            const std::uint64_t phase = one_of(place.length, words(~(turn / slots)));
            const std::uint64_t at = tries_all || slot < kNeighbours
                                         ? slot % place.length
                                         : ((slot - kNeighbours) * place.length + phase) / bands;
            const std::uint64_t word = random(place.output);
            return Choice{at, one_of(place.length, mix(word)), word};
          });
    }
  }

  const Problem& problem_;
  const Definition& meaning_;
  const Partition& partition_;
  std::uint64_t seed_;
  NarrowType narrow_;
  std::uint64_t streams_ = 8;  // those below are whole_numbers()'s and with_gaps()'s
  std::vector<OutputsTrial> trials_;
};

template <class Word>
std::optional<std::size_t> first_beyond(const OutputsTrial& trial, std::span<const Expected> truths,
                                        const std::byte* got) {
  for (std::size_t k = 0; k < truths.size(); ++k) {
    const Value expected =
        trial.rounded ? rounded_to(*trial.rounded, truths[k].value) : truths[k].value;
    const Value answer{expected.type, load<Word>(got, k)};
    if (answer.bits == expected.bits) continue;
    if (!is_within(answer, expected, trial.slack.around(expected))) return k;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::size_t> OutputsTrial::first_miss(std::span<const Expected> truths,
                                                    const std::byte* got) const {
  return info(truths.front().value.type).bytes == 4
             ? first_beyond<std::uint32_t>(*this, truths, got)
             : first_beyond<std::uint64_t>(*this, truths, got);
}

std::vector<OutputsTrial> trials_for(const Problem& problem, const Partition& partition,
                                     std::uint64_t seed, std::uint64_t spacing, NarrowType narrow) {
  if (problem.outputs() > 0 && problem.n() > 0)
    return TrialMaker(problem, partition, seed, narrow).make(spacing);
  const SourcePtr zeros = constant(problem.type, problem.n(), 0);
  return {{"an empty input", {zeros, info(problem.op).inputs() == 2 ? zeros : nullptr}}};
}

}  // namespace rb
