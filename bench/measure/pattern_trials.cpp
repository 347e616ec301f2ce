#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include "machine/stopwatch.h"
#include "measure/verification.h"
#include "oracle/output_trials.h"
#include "oracle/pattern.h"
#include "oracle/truths.h"

namespace rb {
namespace {

// Who still has time for a trial. Each case pays for its own calls, and for all shared work.
struct Allowance {
  const PreparedCases& cases;
  double seconds;
  bool essential = true;
  double shared = 0;
  std::map<const PreparedCase*, double> calling{};

  PreparedCases takers() {
    PreparedCases found = cases;
    std::erase_if(found, [&](const PreparedCase* prepared) {
      return !prepared->can_run() || !prepared->outcome.stands() ||
             (!essential && shared + calling[prepared] + prepared->last_seconds() >= seconds);
    });
    return found;
  }

  // Empty if it wrote where it must not, and so is wrong already.
  std::optional<Value> call(PreparedCase& prepared, InputBuffer& buffer) {
    const Value got = prepared.call(buffer.first_copy()).value;
    if (!essential) calling[&prepared] += prepared.last_seconds();
    const auto stray_write = prepared.stray_write();
    if (!stray_write) return got;
    prepared.outcome.drop(Status::wrong, *stray_write, Reason::pattern);
    return std::nullopt;
  }
};

struct Miss {
  std::optional<std::uint64_t> output;  // of several
  Value expected;
  Value got;
};

void blame(Outcome& outcome, const std::string& description, const Miss& miss) {
  outcome.drop(Status::wrong,
               fmt::format("on {} it {}{}, where {} is right", description,
                           is_poison(miss.got) ? "wrote no answer" : "gave " + miss.got.text(),
                           miss.output ? fmt::format(" for output {}", *miss.output) : "",
                           miss.expected.text()),
               Reason::pattern);
  if (outcome.expected) return;  // those of the real input
  outcome.expected = miss.expected.text();
  outcome.value = miss.got.text();
}

void try_whole(InputBuffer& buffer, const Problem& problem, const Patterns& patterns,
               Allowance& allowance) {
  for (const auto& make_pattern : patterns) {
    if (allowance.takers().empty()) return;
    const Stopwatch loading;
    const Pattern pattern = make_pattern();
    buffer.load(problem, pattern.sources);
    allowance.shared += loading.seconds();
    for (std::size_t k = 0; k < pattern.trials.size() && !allowance.takers().empty(); ++k) {
      const Trial& trial = pattern.trials[k];
      const Stopwatch planting;
      for (const Plant& plant : trial.plants) buffer.plant(plant.index, *plant.elements);
      allowance.shared += planting.seconds();
      for (PreparedCase* prepared : allowance.takers()) {
        const auto got = allowance.call(*prepared, buffer);
        if (got && !trial.accepts(*got))
          blame(prepared->outcome, trial.description, {std::nullopt, trial.expected, *got});
      }
      allowance.essential = k + 1 < pattern.essential;
    }
    allowance.essential = false;
  }
}

// For each distinct set of outputs, the first that is not right.
using Misses = std::map<const std::byte*, std::optional<Miss>>;

void find_misses(const Problem& problem, const Partition& partition, const OutputsTrial& trial,
                 Heartbeat& heartbeat, Misses& misses) {
  const Type type = problem.result_type();
  std::mutex mutex;
  heartbeat.announce(Heartbeat::Phase::loading);
  for_each_truth(
      problem, partition, trial.sources,
      [&](std::uint64_t first, std::span<const Expected> truths) {
        heartbeat.announce(Heartbeat::Phase::loading);
        for (auto& [outputs, miss] : misses) {
          const std::byte* got = outputs + first * info(type).bytes;
          const auto k = trial.first_miss(truths, got);
          if (!k) continue;
          const std::scoped_lock lock(mutex);
          if (miss && miss->output < first) continue;
          miss = {first + *k, truths[*k].value, Value::at(type, got + *k * info(type).bytes)};
        }
      });
}

void try_outputs(InputBuffer& buffer, const Problem& problem, std::uint64_t seed,
                 std::uint64_t spacing, Allowance& allowance) {
  const SourcePtr offsets = allowance.cases.front()->subject.offsets;
  const Partition partition(problem, offsets);
  for (OutputsTrial& trial :
       trials_for(problem, partition, seed, spacing, allowance.cases.front()->narrow_type())) {
    const PreparedCases takers = allowance.takers();
    if (takers.empty()) return;
    const Stopwatch stopwatch;
    trial.sources.offsets = offsets;
    Misses misses;
    bool is_loaded = false;
    for (PreparedCase* prepared : takers) {
      if (!is_loaded) buffer.load(problem, trial.sources);
      // A stray write may have reached the input too.
      is_loaded = allowance.call(*prepared, buffer).has_value();
      if (is_loaded) misses.try_emplace(prepared->outputs().data());
      allowance.shared -= prepared->last_seconds();
    }
    find_misses(problem, partition, trial, buffer.heartbeat(), misses);
    for (PreparedCase* prepared : takers) {
      if (const auto miss = misses[prepared->outputs().data()])
        blame(prepared->outcome, trial.description, *miss);
    }
    allowance.shared += stopwatch.seconds();
    allowance.essential = false;
  }
}

}  // namespace

void verify_patterns(InputBuffer& buffer, const Problem& problem, std::uint64_t seed,
                     const PreparedCases& cases, Thoroughness thoroughness) {
  std::map<NarrowType, PreparedCases> by_type;
  for (PreparedCase* prepared : cases) by_type[prepared->narrow_type()].push_back(prepared);
  for (const auto& [narrow, alike] : by_type) {
    Allowance allowance{alike, thoroughness.seconds};
    if (allowance.takers().empty()) continue;
    if (problem.is_whole()) {
      try_whole(buffer, problem, patterns_for(problem, seed, thoroughness.spacing, narrow),
                allowance);
    } else {
      try_outputs(buffer, problem, seed, thoroughness.spacing, allowance);
    }
  }
}

}  // namespace rb
