// Patterns for operators whose answer one element decides: a field of random losers, into which
// each trial plants a winner. The first few test the comparison, with a close runner-up, and the
// rest look for places that are never read.

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <set>
#include <utility>

#include "inputs/computed.h"
#include "inputs/random.h"
#include "inputs/scalar.h"
#include "oracle/pattern.h"
#include "oracle/winner_design.h"

namespace rb {
namespace {

// The ends, both sides of the largest power of two, a smaller one, and anywhere.
std::vector<std::uint64_t> awkward_places(std::uint64_t n, Random random) {
  std::vector<std::uint64_t> chosen = {0, n - 1};
  if (n == 1) return chosen;
  const std::uint64_t boundary = std::bit_floor(n - 1);
  const std::uint64_t smaller = boundary >> (random(0) % std::bit_width(boundary));
  for (const std::uint64_t place : {boundary, boundary - 1, smaller, random(1) % n}) {
    if (std::ranges::count(chosen, place) == 0) chosen.push_back(place);
  }
  return chosen;
}

// One answer can show only one place. So there are 64 neighbours, a place in every 32nd of the
// input, and one in every run of `spacing`, shuffled so that running out of time spares no part.
std::vector<std::uint64_t> covering_places(std::uint64_t n, std::uint64_t spacing, Random random) {
  constexpr std::uint64_t kNeighbours = 64;
  std::set<std::uint64_t> chosen;
  for (std::uint64_t place = 0; place < std::min(n, kNeighbours); ++place) chosen.insert(place);
  // An odd step meets different items of a work-group.
  const std::uint64_t step = (std::max<std::uint64_t>(n / 32, 1) - 1) | 1;
  for (std::uint64_t place = random(0) % step; place < n; place += step) chosen.insert(place);
  for (std::uint64_t first = 0; spacing > 0 && first < n; first += spacing) {
    chosen.insert(first + random(first) % std::min(spacing, n - first));
  }
  std::vector<std::uint64_t> places(chosen.begin(), chosen.end());
  std::ranges::sort(places, {}, random);
  return places;
}

SourcePtr elements_of(Type type, const std::vector<Scalars>& elements) {
  const std::size_t width = info(type).bytes;
  std::vector<std::byte> bytes(elements.size() * width);
  for (std::size_t k = 0; k < elements.size(); ++k) {
    store_scalars(type, std::span(elements[k]).first(scalars_in(type)), &bytes[k * width]);
  }
  return source_from_bytes(type, std::move(bytes));
}

// Adds trials to a pattern, and keeps track of what they have left in the field.
class Planter {
 public:
  Planter(const Problem& problem, Pattern& pattern) : problem_(problem), pattern_(pattern) {}

  void plant(std::uint64_t place, const Scalars& element) {
    plants_.push_back({place, elements_of(problem_.type, {element})});
    places_.push_back(place);
    elements_.push_back(element);
  }

  void clear() {
    for (const std::uint64_t place : std::exchange(places_, {}))
      plants_.push_back({place, slice(pattern_.sources.x, place, 1)});
    elements_.clear();
  }

  // The element that was planted last is the winner.
  void add_trial() {
    const Definition& meaning = definition(problem_.op);
    const std::uint64_t place = places_.back();
    const auto where = place == 0                  ? "first"
                       : place == problem_.n() - 1 ? "last"
                                                   : fmt::format("at element {}", place);
    pattern_.trials.push_back(
        {"a winner planted " + where, std::exchange(plants_, {}),
         meaning.is_index() ? Value{Type::i64, place + meaning.first_index}
                            : answer_for(problem_.op, {elements_of(problem_.type, elements_)})});
  }

 private:
  const Problem& problem_;
  Pattern& pattern_;
  std::vector<Plant> plants_;  // for the next trial
  std::vector<std::uint64_t> places_;
  std::vector<Scalars> elements_;
};

}  // namespace

Pattern winner_pattern(const Problem& problem, std::uint64_t seed, std::uint64_t spacing,
                       NarrowType narrow) {
  const Design design = design_for(problem, Random(seed, kPatternStream), narrow);
  const Random random(seed, kPatternStream + 1);
  const std::uint64_t n = problem.n();
  Pattern pattern{{computed(problem.type, n, design.field)}};
  Planter planter(problem, pattern);

  for (const std::uint64_t place : awkward_places(n, Random(seed, kPatternStream + 2))) {
    const std::uint64_t trial = pattern.essential++;
    const Contenders contenders = design.contenders(random(2 * trial), trial);
    planter.clear();
    if (n > 1)
      planter.plant((place + 1 + random(2 * trial + 1) % (n - 1)) % n, contenders.runner_up);
    planter.plant(place, contenders.winner);
    planter.add_trial();
  }

  // Each of these differs from the one before in one element, which no remembered answer follows.
  std::uint64_t rung = 0;
  for (const std::uint64_t place : covering_places(n, spacing, Random(seed, kPatternStream + 3))) {
    if (rung % kRungs == 0) planter.clear();
    planter.plant(place, design.rung(rung++ % kRungs));
    planter.add_trial();
  }
  return pattern;
}

}  // namespace rb
