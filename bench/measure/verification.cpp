#include "measure/verification.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/hash.h"
#include "inputs/digest.h"
#include "oracle/pattern.h"
#include "oracle/verdict.h"

namespace rb {
namespace {

void run_trial(InputBuffer& buffer, const Trial& trial, PreparedCase& prepared) {
  const Value got = prepared.call(buffer.first_copy()).value;
  Outcome& outcome = prepared.outcome;
  if (const auto stray_write = prepared.stray_write())
    return outcome.drop(Status::wrong, *stray_write, Reason::pattern);
  if (trial.accepts(got)) return;
  const std::string gave = is_poison(got) ? "wrote no answer" : "gave " + got.text();
  outcome.drop(
      Status::wrong,
      fmt::format("on {} it {}, where {} is right", trial.description, gave, trial.expected.text()),
      Reason::pattern);
  if (outcome.expected) return;  // those of the real input
  outcome.expected = trial.expected.text();
  outcome.value = got.text();
}

}  // namespace

void verify_patterns(InputBuffer& buffer, const Problem& problem, std::uint64_t seed,
                     const PreparedCases& cases, Thoroughness thoroughness) {
  // Each case pays for its own calls, and for all of the uploading.
  double uploading = 0;
  std::map<const PreparedCase*, double> calling;
  bool essential = true;
  const auto takes_part = [&](const PreparedCase* prepared) {
    return prepared->can_run() && prepared->outcome.stands() &&
           (essential ||
            uploading + calling[prepared] + prepared->last_seconds() < thoroughness.seconds);
  };

  for (const auto& make_pattern : patterns_for(problem, seed, thoroughness.spacing)) {
    if (std::ranges::none_of(cases, takes_part)) return;
    const Stopwatch loading;
    const Pattern pattern = make_pattern();
    buffer.load(problem, pattern.sources);
    uploading += loading.seconds();
    for (std::size_t k = 0; k < pattern.trials.size() && std::ranges::any_of(cases, takes_part);
         ++k) {
      const Trial& trial = pattern.trials[k];
      const Stopwatch planting;
      for (const Plant& plant : trial.plants) buffer.plant(plant.index, *plant.elements);
      uploading += planting.seconds();
      for (PreparedCase* prepared : cases) {
        if (!takes_part(prepared)) continue;
        run_trial(buffer, trial, *prepared);
        if (!essential) calling[prepared] += prepared->last_seconds();
      }
      essential = k + 1 < pattern.essential;
    }
    essential = false;
  }
}

Verifier::Verifier(InputBuffer& buffer, const Problem& problem, Sources sources, double tolerance)
    : buffer_(buffer), problem_(problem), sources_(std::move(sources)), tolerance_(tolerance) {
  const auto oracle = make_oracle(problem.op, problem.type);
  Digest of_x;
  Digest of_y;
  upload_seconds_ = buffer.load(problem, sources_, [&](InputBuffer::Piece x, InputBuffer::Piece y) {
    oracle->add(x, y);
    of_x.add(x);
    of_y.add(y);
  });
  expected_ = oracle->finish();
  digest_ = sources_.y ? digest_of(of_x.text() + of_y.text()) : of_x.text();
}

void Verifier::examine(PreparedCase& prepared) {
  const Value answer = prepared.call(buffer_.first_copy()).value;
  first_answers_[&prepared] = answer;
  Outcome& outcome = prepared.outcome;
  outcome.input_digest = digest_;
  outcome.upload_seconds = upload_seconds_;
  outcome.expected = expected_.value.text();
  outcome.value.reset();
  record(prepared, answer);
}

void Verifier::judge(PreparedCase& prepared, Value answer) {
  const bool same = answer == first_answers_.at(&prepared);
  prepared.outcome.repeatable = same && prepared.outcome.repeatable.value_or(true);
  if (!same) record(prepared, answer);
}

void Verifier::record(PreparedCase& prepared, Value answer) {
  const Verdict verdict = rb::judge(problem_, *sources_.x, expected_, answer,
                                    prepared.subject.strategy.info().rules, tolerance_);
  Outcome& outcome = prepared.outcome;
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
  outcome.reason_code = verdict.status == Status::wrong ? Reason::mismatch : Reason::tolerance;
}

}  // namespace rb
