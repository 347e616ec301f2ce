
#include <fmt/format.h>

#include "inputs/generator.h"
#include "measure/check_inputs.h"
#include "measure/prepared_case.h"
#include "measure/verification.h"
#include "oracle/pattern.h"
#include "oracle/verdict.h"

namespace rb {
namespace {

// One of our own strategies has this long for the further trials at each size, or at each shape.
constexpr double kSecondsAtASize = 0.1;
constexpr double kSecondsAtAShape = 0.02;

// A kernel with no test of its bounds may read a whole work-group's elements past the end.
constexpr std::uint64_t kRoomForStrayReads = 16 << 20;

class Checker {
  using Effort = StrategyCheck::Effort;

 public:
  Checker(const StrategyCheck& check, const Strategy& strategy, InputBuffer& buffer, bool is_users)
      : check_(check), strategy_(strategy), is_users_(is_users), buffer_(buffer) {}

  CheckOutcome run() {
    const Form form = check_.form;
    if (check_.effort == Effort::simulated) {
      try_each(simulated_inputs(form, check_.type));
    } else {
      if (is_users_)
        buffer_.reserve(std::min(kRoomForStrayReads, room_on(buffer_.device().info())));
      if (check_.inputs.empty()) try_each(empty_inputs(form));
      try_each(awkward_inputs(form), 1);
      try_special_values();
    }
    if (check_.effort >= Effort::large)
      try_each(large_inputs(form), check_.effort == Effort::full ? std::min(span_, kUsualSpan) : 0);
    if (check_.effort == Effort::full) {
      try_each(further_inputs(form), kUsualSpan);
      try_long_runs();
    }
    if (ran_any_ || result_.status != CheckStatus::passed) return result_;
    return {CheckStatus::skipped, skip_reason_};
  }

 private:
  static constexpr std::uint64_t kUsualSpan = 256;
  static constexpr std::uint64_t kOutputsAroundSpecial = 19;

  [[nodiscard]] bool wants(const std::string& kind) const {
    return result_.status == CheckStatus::passed &&
           (check_.inputs.empty() || check_.inputs == kind);
  }

  [[nodiscard]] Problem problem_of(const CheckInput& input) const {
    return {check_.op, check_.type, input.geometry, false,
            check_.function ? check_.function->ddof : 0};
  }

  void try_each(const std::vector<CheckInput>& inputs, std::uint64_t spacing = 0) {
    for (const CheckInput& input : inputs) {
      if (wants("sizes")) try_input(input, spacing);
    }
  }

  void try_input(CheckInput input, std::uint64_t spacing) {
    Problem problem = problem_of(input);
    // A user's kernel may take no stride or offset, and must still meet each size.
    if (is_users_ && strategy_.refusal(problem, buffer_.device().info(), check_.params)) {
      input = without_gaps(input);
      problem.geometry = input.geometry;
    }
    PreparedCase prepared({strategy_, check_.params, problem, 0, input.offsets}, buffer_);
    if (!admit(prepared, input.where)) return;
    const bool simulated = check_.effort == Effort::simulated;
    if (is_users_ && !simulated) verify_user_code(buffer_, 1, prepared, thoroughness(true, 0));
    const bool is_baffling =
        is_users_ && !check_.function && prepared.outcome.reason_code == Reason::pattern;
    // The question about one kind of input is asked on every run, and must be quick.
    if (!simulated && (!is_users_ || (spacing > 0 && check_.inputs.empty())))
      verify_patterns(buffer_, problem, 1, {&prepared}, thoroughness(is_users_, spacing));
    if (prepared.outcome.stands()) examine(prepared, generate(Distribution::uniform, problem, 1));
    // Rounding may make a long random sum inaccurate.
    if (simulated ? prepared.outcome.status == Status::ok : prepared.outcome.stands()) return;
    fail(prepared, input.where);
    if (is_baffling && check_.inputs.empty() && check_.form == Form::whole)
      result_.reason += diagnose(prepared.subject, 1, buffer_);
  }

  // Each trial of several outputs is a whole new input, so even a user's kernel has a limit.
  [[nodiscard]] Thoroughness thoroughness(bool generous, std::uint64_t spacing) const {
    if (check_.form == Form::whole) return {generous ? HUGE_VAL : kSecondsAtASize, spacing};
    return {generous && check_.inputs.empty() ? 1 : kSecondsAtAShape, spacing};
  }

  void try_special_values() {
    const DeviceInfo& device = buffer_.device().info();
    const bool subnormals =
        !flushes_subnormals_ && (device.backend == Backend::host || device.has("f32_subnormals"));
    const bool exact = strategy_.info().rules.correctly_rounded;
    for (const auto& [kind, description, sources, ddof] :
         special_inputs(check_.op, check_.type, subnormals, exact)) {
      if (!wants(kind)) continue;
      const Problem like{.op = check_.op,
                         .type = check_.type,
                         .ddof = check_.function ? check_.function->ddof : ddof};
      const auto where = fmt::format(
          "on {}{}{}", description, like.ddof == 0 ? "" : fmt::format(" with ddof {}", like.ddof),
          check_.form == Form::whole ? "" : fmt::format(" among other {}", name_of(check_.form)));
      if (try_special(among_others(like, check_.form, sources, kOutputsAroundSpecial), where))
        continue;
      // A user's kernel may manage only whole work-groups.
      const std::uint64_t whole = ceil_div(sources.x->size(), span_) * span_;
      try_special(among_others(like, check_.form, padded(sources, check_.op, whole),
                               std::min<std::uint64_t>(span_, 1024)),
                  fmt::format("{}, padded to {} elements", where, whole));
    }
  }

  // False if the size alone defeats a user's kernel, so that the values were not tried.
  bool try_special(const Arrangement& input, const std::string& where) {
    PreparedCase prepared({strategy_, check_.params, input.problem, 0, input.sources.offsets},
                          buffer_);
    // A function that cannot take this size has been blamed for that under `sizes`.
    if (check_.function && !check_.inputs.empty() && !prepared.can_run()) return false;
    if (!admit(prepared, where)) return !is_users_;
    if (!check_.inputs.empty() && is_users_) {
      verify_user_code(buffer_, 1, prepared, {0});
      if (!prepared.outcome.stands()) return false;
    }
    examine(prepared, input.sources);
    if (prepared.outcome.status != Status::ok) fail(prepared, where);
    return true;
  }

  // A textbook kernel is right and still drifts on these, so that is only a warning.
  void try_long_runs() {
    for (const auto& [length, number] : long_runs(check_.op, check_.type)) {
      const CheckInput input = twice(check_.form, length);
      const Problem problem = problem_of(input);
      if (!wants("other") ||
          why_no_room(buffer_.device().info(), InputLayout(problem).total_bytes()))
        return;
      PreparedCase prepared({strategy_, check_.params, problem, 0, input.offsets}, buffer_);
      if (!admit(prepared, input.where)) continue;
      examine(prepared, {constant(check_.type, problem.n(), number)});
      if (prepared.outcome.status == Status::ok) continue;
      fail(prepared, fmt::format("{}, where every element is {}", input.where, number));
      if (prepared.outcome.stands()) result_.status = CheckStatus::warning;
    }
  }

  // Takes note of what preparing showed. False if the case cannot run.
  bool admit(const PreparedCase& prepared, const std::string& where) {
    const Outcome& outcome = prepared.outcome;
    if (outcome.status == Status::skipped) skip_reason_ = outcome.reason;
    if (outcome.status >= Status::wrong)
      fail(prepared, outcome.reason_code == Reason::build ? "when built" : where);
    span_ = span_of(outcome);
    ran_any_ = ran_any_ || prepared.can_run();
    flushes_subnormals_ = flushes_subnormals_ || outcome.notes.contains("subnormals");
    return prepared.can_run();
  }

  void examine(PreparedCase& prepared, Sources sources) {
    sources.offsets = prepared.subject.offsets;
    Verifier(buffer_, prepared.subject.problem, sources, kDefaultTolerance).examine(prepared);
  }

  void fail(const PreparedCase& prepared, const std::string& where) {
    const Outcome& outcome = prepared.outcome;
    result_ = {strategy_.info().peer ? CheckStatus::warning : CheckStatus::failed,
               fmt::format("{}: {}", where, outcome.reason), outcome.expected.value_or(""),
               outcome.value.value_or("")};
  }

  const StrategyCheck& check_;
  const Strategy& strategy_;
  bool is_users_;
  InputBuffer& buffer_;
  CheckOutcome result_;
  std::string skip_reason_ = "it has no such input";
  std::uint64_t span_ = kUsualSpan;
  bool ran_any_ = false;
  bool flushes_subnormals_ = false;
};

}  // namespace

CheckOutcome run_strategy_check(const StrategyCheck& check, const Strategy& strategy,
                                InputBuffer& buffer, bool is_users) {
  return Checker(check, strategy, buffer, is_users).run();
}

}  // namespace rb
