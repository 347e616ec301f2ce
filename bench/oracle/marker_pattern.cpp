// The patterns of markers on a whole array.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "inputs/computed.h"
#include "inputs/random.h"
#include "oracle/markers.h"
#include "oracle/pattern.h"

namespace rb {
namespace {

// An array of background, and the markers in it.
class Marked {
 public:
  Marked(const Problem& problem, std::uint64_t seed, NarrowType narrow)
      : problem_(problem),
        random_(seed, kPatternStream),
        slack_(marker_slack(problem.op, narrow)) {}

  void mark(std::uint64_t place) {
    if (markers_.contains(place)) return;
    const std::uint64_t ordinal = markers_.size();
    const std::uint64_t first = markers_.empty() ? place : markers_.begin()->first;
    markers_[place] = marker(definition(problem_.op), ordinal, random_(first + ordinal / 2));
  }

  // Marks a place or clears it.
  Plant toggle(std::uint64_t place) {
    if (markers_.erase(place) > 0) return {place, background(1)};
    mark(place);
    return {place, constant(problem_.type, 1, markers_.at(place))};
  }

  [[nodiscard]] SourcePtr background(std::uint64_t size) const {
    return constant(problem_.type, size, marker_background(problem_.op));
  }

  [[nodiscard]] SourcePtr elements() const {
    const Filler<double> fill = [markers = markers_, op = problem_.op](std::uint64_t first,
                                                                       std::span<double> block) {
      std::ranges::fill(block, marker_background(op));
      const auto end = markers.lower_bound(first + block.size());
      for (auto at = markers.lower_bound(first); at != end; ++at)
        block[at->first - first] = at->second;
    };
    return computed(problem_.type, problem_.n(), fill);
  }

  [[nodiscard]] Trial trial(std::string description, std::vector<Plant> plants = {}) const {
    const Value expected = Value::rounded(problem_.result_type(), answer());
    return {std::move(description), std::move(plants), expected, slack_.around(expected)};
  }

 private:
  // The totals are small whole numbers, so the textbook formulas are safe.
  [[nodiscard]] long double answer() const {
    const long double n = problem_.n();
    const Definition& meaning = definition(problem_.op);
    long double sum = 0;
    long double squares = 0;
    long double exponentials = (n - markers_.size()) * std::exp(marker_background(problem_.op));
    for (const auto& [place, number] : markers_) {
      sum += meaning.of == Of::product     ? number * marker_weight(place)
             : meaning.of == Of::magnitude ? std::fabs(number)
                                           : number;
      squares += number * number;
      exponentials += std::exp(number);
    }
    const Answer kind = meaning.answer;
    if (kind == Answer::total) return meaning.of == Of::square ? squares : sum;
    if (kind == Answer::root_of_total) return std::sqrt(squares);
    if (kind == Answer::mean) return sum / n;
    if (kind == Answer::logsumexp) return std::log(exponentials);
    if (problem_.n() <= problem_.ddof) return NAN;
    const long double variance = (n * squares - sum * sum) / (n * (n - problem_.ddof));
    return kind == Answer::deviation ? std::sqrt(variance) : variance;
  }

  const Problem& problem_;
  Random random_;
  Slack slack_;
  std::map<std::uint64_t, double> markers_;
};

// Markers at both ends and all the way between; then one place changed at a time.
Pattern spread_markers(const Problem& problem, std::uint64_t seed, NarrowType narrow) {
  const std::uint64_t most = 1UL << marker_bits(problem.op, narrow);
  const std::uint64_t at_an_end = most / 8;
  const std::uint64_t between = most / 2;
  const std::uint64_t changes = std::min(16UL, most / 4);
  const std::uint64_t n = problem.n();
  const Random random(seed, kPatternStream + 1);
  const auto somewhere = [&](std::uint64_t part, std::uint64_t parts) {
    return (part * n + random(parts + part) % n) / parts;
  };
  Marked array(problem, seed, narrow);
  for (std::uint64_t k = 0; k < std::min(n, at_an_end); ++k) array.mark(k);
  for (std::uint64_t k = 0; k < between; ++k) array.mark(somewhere(k, between));
  for (std::uint64_t k = n - std::min(n, at_an_end); k < n; ++k) array.mark(k);

  Pattern pattern{{array.elements(), marker_weights(problem.op, problem.type, n)},
                  {array.trial("a few small whole numbers")},
                  2};
  const auto change = [&](std::uint64_t place) {
    const Plant plant = array.toggle(place);
    pattern.trials.push_back(array.trial(
        fmt::format("a few small whole numbers, after element {} alone was changed,", place),
        {plant}));
  };
  for (std::uint64_t k = 0; n > changes && k < changes; ++k) change(somewhere(k, changes));
  change(n - 1);
  if (n > 1) change(0);
  return pattern;
}

// Evenly spaced elements take 256 turns or more. A lost part changes no mean if it is like the
// rest, so the markers never fill more than a quarter of the array.
Pattern travelling_markers(const Problem& problem, std::uint64_t seed, NarrowType narrow) {
  const std::uint64_t n = problem.n();
  const int bits = marker_bits(problem.op, narrow);
  const std::uint64_t spacing = std::max<std::uint64_t>(n >> (bits + 8), 1);
  const std::uint64_t length = std::min(spacing << bits, ceil_div(n, 4));
  Pattern pattern{
      {Marked(problem, seed, narrow).background(n), marker_weights(problem.op, problem.type, n)}};
  for (std::uint64_t first = 0; first < n; first += length) {
    const std::uint64_t count = std::min(length, n - first);
    Marked array(problem, seed, narrow);
    for (std::uint64_t k = 0; k < count; k += spacing) array.mark(first + k);
    std::vector<Plant> plants = {{first, slice(array.elements(), first, count)}};
    if (first > 0) plants.push_back({first - length, array.background(length)});
    pattern.trials.push_back(array.trial(
        fmt::format("small whole numbers among elements {} to {}", first, first + count - 1),
        plants));
  }
  return pattern;
}

}  // namespace

Patterns marker_patterns(const Problem& problem, std::uint64_t seed, NarrowType narrow) {
  return {std::bind_front(spread_markers, problem, seed, narrow),
          std::bind_front(travelling_markers, problem, seed, narrow)};
}

}  // namespace rb
