#include "suite/lab/verification.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "data/digest.h"
#include "oracle/pattern.h"
#include "oracle/verdict.h"

namespace rb {
namespace {

bool is_in_the_running(const Contender* contender) {
  return contender->can_run() && contender->outcome.stands();
}

void run_trial(Arena& arena, const Trial& trial, Value expected, Contender& contender) {
  const Value got = contender.call(arena.first_copy()).value;
  if (const auto trespass = contender.trespass()) {
    contender.outcome.drop(Status::wrong, *trespass, "pattern");
  } else if (!matches_pattern(arena.problem(), expected, got)) {
    const std::string gave = is_poison(got) ? "wrote no answer" : "gave " + got.text();
    contender.outcome.drop(
        Status::wrong,
        fmt::format("on {} it {}, where {} is right", trial.description, gave, expected.text()),
        "pattern");
    contender.outcome.expected = expected.text();
    contender.outcome.value = got.text();
  }
}

void restore(Arena& arena, const Source& x, const Plant& plant) {
  std::vector<std::byte> original(plant.element.size());
  x.read(plant.index, original);
  arena.plant(plant.index, original);
}

}  // namespace

void verify_patterns(Arena& arena, const Problem& problem, std::uint64_t seed,
                     const Contenders& contenders) {
  for (const Pattern& pattern : patterns_for(problem, seed)) {
    if (std::ranges::none_of(contenders, is_in_the_running)) return;
    const bool needs_oracle =
        std::ranges::any_of(pattern.trials, [](const Trial& trial) { return !trial.expected; });
    const auto oracle = make_oracle(problem.op, problem.type);
    arena.load(problem, pattern.sources, [&](Arena::Piece x, Arena::Piece y) {
      if (needs_oracle) oracle->add(x, y);
    });
    const Value unplanted = oracle->finish().value;

    for (const Trial& trial : pattern.trials) {
      for (const Plant& plant : trial.plants) arena.plant(plant.index, plant.element);
      for (Contender* contender : contenders) {
        if (!is_in_the_running(contender)) continue;
        run_trial(arena, trial, trial.expected.value_or(unplanted), *contender);
      }
      for (const Plant& plant : trial.plants) restore(arena, *pattern.sources.x, plant);
    }
  }
}

Referee::Referee(Arena& arena, const Problem& problem, Sources sources, double tolerance)
    : arena_(arena), problem_(problem), sources_(std::move(sources)), tolerance_(tolerance) {
  const auto oracle = make_oracle(problem.op, problem.type);
  Digest of_x;
  Digest of_y;
  upload_seconds_ = arena.load(problem, sources_, [&](Arena::Piece x, Arena::Piece y) {
    oracle->add(x, y);
    of_x.add(x);
    of_y.add(y);
  });
  expected_ = oracle->finish();
  digest_ = sources_.y ? digest_of(of_x.text() + of_y.text()) : of_x.text();
}

void Referee::examine(Contender& contender) {
  const Value answer = contender.call(arena_.first_copy()).value;
  first_answers_[&contender] = answer;
  Outcome& outcome = contender.outcome;
  outcome.input_digest = digest_;
  outcome.upload_seconds = upload_seconds_;
  outcome.expected = expected_.value.text();
  outcome.value.reset();
  record(contender, answer);
}

void Referee::judge(Contender& contender, Value answer) {
  const bool same = answer == first_answers_.at(&contender);
  contender.outcome.repeatable = same && contender.outcome.repeatable.value_or(true);
  if (!same) record(contender, answer);
}

void Referee::record(Contender& contender, Value answer) {
  const Verdict verdict =
      rb::judge(problem_, *sources_.x, expected_, answer, contender.rules(), tolerance_);
  Outcome& outcome = contender.outcome;
  const bool graver = verdict.status > outcome.status;
  const bool further_off =
      verdict.status == outcome.status && outcome.stands() && verdict.ulp_error > outcome.ulp_error;
  if (!outcome.value || graver || further_off) {
    outcome.value = answer.text();
    outcome.ulp_error = verdict.ulp_error;
    outcome.relative_error = verdict.relative_error;
  }
  if (verdict.status == Status::ok || !(graver || further_off)) return;
  outcome.status = verdict.status;
  outcome.reason = verdict.reason;
  outcome.reason_code = verdict.status == Status::wrong ? "mismatch" : "tolerance";
}

}  // namespace rb
