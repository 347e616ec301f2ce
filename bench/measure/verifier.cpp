#include <fmt/format.h>

#include <deque>
#include <utility>

#include "core/hash.h"
#include "inputs/digest.h"
#include "measure/verification.h"
#include "oracle/outputs_judge.h"
#include "oracle/truths.h"

namespace rb {
namespace {

void record(Outcome& outcome, const Judgement& judgement, bool has_relative_error = true) {
  const auto& [verdict, output, expected, got] = judgement;
  const bool graver = verdict.status > outcome.status;
  const bool further_off =
      verdict.status == outcome.status && outcome.stands() && verdict.ulp_error > outcome.ulp_error;
  if (!outcome.value || graver || further_off) {
    outcome.output_index = output;
    outcome.expected = expected.text();
    outcome.value = got.text();
    outcome.ulp_error = verdict.ulp_error;
    if (has_relative_error) outcome.relative_error = verdict.relative_error;
  }
  if (verdict.status == Status::ok || !(graver || further_off)) return;
  if (verdict.status == Status::wrong)
    return outcome.drop(Status::wrong, verdict.reason, Reason::mismatch);
  outcome.status = verdict.status;
  outcome.reason = verdict.reason;
  outcome.reason_code = Reason::tolerance;
}

// All of a few outputs, or the first and the last of many; with no values yet.
std::vector<ShownOutput> outputs_to_show(std::uint64_t count) {
  constexpr std::uint64_t kAtEachEnd = 5;
  constexpr std::uint64_t kFew = 20;
  std::vector<ShownOutput> shown(count <= kFew ? count : 2 * kAtEachEnd);
  for (std::uint64_t k = 0; k < shown.size(); ++k)
    shown[k].index = k < kAtEachEnd ? k : count - shown.size() + k;
  return shown;
}

void blame_stray_write(PreparedCase& prepared) {
  if (!prepared.outcome.stands()) return;
  if (const auto found = prepared.stray_write())
    prepared.outcome.drop(Status::wrong, *found, Reason::mismatch);
}

}  // namespace

Verifier::Verifier(InputBuffer& buffer, Problem problem, Sources sources, double tolerance)
    : buffer_(buffer),
      problem_(std::move(problem)),
      sources_(std::move(sources)),
      tolerance_(tolerance) {
  if (!problem_.is_whole()) partition_.emplace(problem_, sources_.offsets);
  const auto oracle = make_oracle(problem_.op, problem_.type, problem_.ddof);
  Digest of_x;
  Digest of_y;
  upload_seconds_ =
      buffer.load(problem_, sources_, [&](InputBuffer::Piece x, InputBuffer::Piece y) {
        if (!partition_) oracle->add(x, y);
        of_x.add(x);
        of_y.add(y);
      });
  expected_ = oracle->finish();
  digest_ = sources_.y ? digest_of(of_x.text() + of_y.text()) : of_x.text();
  if (sources_.offsets) digest_ = digest_of(digest_ + partition_->digest());
}

void Verifier::examine(const PreparedCases& cases) {
  std::vector<Answers> all;
  for (PreparedCase* prepared : cases) {
    const Value answer = prepared->call(buffer_.first_copy()).value;
    first_answers_[prepared] = answer;
    Outcome& outcome = prepared->outcome;
    outcome.input_digest = digest_;
    outcome.output_digest =
        fmt::format("{:016x}", partition_ ? answer.bits : digest_of_outputs(prepared->outputs()));
    outcome.upload_seconds = upload_seconds_;
    outcome.value.reset();
    if (partition_) {
      blame_stray_write(*prepared);
      all.push_back({prepared, prepared->outputs().data()});
    } else {
      judge_whole(*prepared, answer);
    }
  }
  judge_outputs(all, true);
}

void Verifier::judge(PreparedCase& prepared, Value answer) {
  const bool same = answer == first_answers_.at(&prepared);
  prepared.outcome.repeatable = same && prepared.outcome.repeatable.value_or(true);
  if (partition_) {
    blame_stray_write(prepared);
    if (!same) put_off_[&prepared].widen(problem_.result_type(), prepared.outputs());
  } else if (!same) {
    judge_whole(prepared, answer);
  }
}

void Verifier::conclude() {
  std::vector<Answers> all;
  for (const auto& [prepared, envelope] : put_off_) {
    all.push_back({prepared, envelope.least.data()});
    all.push_back({prepared, envelope.greatest.data()});
  }
  judge_outputs(all, false);
  put_off_.clear();
}

void Verifier::judge_whole(PreparedCase& prepared, Value answer) {
  const Rules& rules = prepared.subject.strategy.info().rules;
  record(prepared.outcome, {rb::judge(problem_, *sources_.x, expected_, answer, rules, tolerance_,
                                      prepared.narrow_type()),
                            0, expected_.value, answer});
}

void Verifier::judge_outputs(const std::vector<Answers>& all, bool each_of_one_call) {
  if (all.empty()) return;
  std::deque<OutputsJudge> judges;
  for (const Answers& answers : all) {
    judges.emplace_back(problem_, *partition_, sources_.x,
                        answers.prepared->subject.strategy.info().rules, tolerance_,
                        answers.prepared->narrow_type());
  }
  const std::uint64_t width = info(problem_.result_type()).bytes;
  std::vector<ShownOutput> shown = outputs_to_show(problem_.outputs());
  buffer_.heartbeat().announce(Heartbeat::Phase::loading);
  for_each_truth(problem_, *partition_, sources_,
                 [&](std::uint64_t first, std::span<const Expected> truths) {
                   buffer_.heartbeat().announce(Heartbeat::Phase::loading);
                   for (std::size_t k = 0; k < all.size(); ++k)
                     judges[k].add(first, truths, all[k].outputs + first * width);
                   for (ShownOutput& output : shown) {
                     if (output.index - first < truths.size())
                       output.expected = truths[output.index - first].value.text();
                   }
                 });
  for (std::size_t k = 0; k < all.size(); ++k) {
    if (const auto judgement = judges[k].finish(each_of_one_call))
      record(all[k].prepared->outcome, *judgement, each_of_one_call);
    if (!each_of_one_call) continue;
    for (ShownOutput& output : all[k].prepared->outcome.shown_outputs = shown)
      output.value =
          Value::at(problem_.result_type(), all[k].outputs + output.index * width).text();
  }
}

}  // namespace rb
