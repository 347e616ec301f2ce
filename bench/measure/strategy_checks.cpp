
#include <fmt/format.h>

#include "inputs/generator.h"
#include "measure/prepared_case.h"
#include "measure/verification.h"
#include "oracle/pattern.h"
#include "oracle/verdict.h"

namespace rb {
namespace {

// Sizes, strides and offsets: less than a vector, around a work-group, a later pass with a
// tail, and every misalignment.
const std::vector<Geometry> kAwkward = {1,           {2, 1, 3},   7,         {33, 3, 1},   255,
                                        256,         {257, 1, 1}, {1000, 2}, {1025, 1, 2}, 4097,
                                        {8195, 1, 3}};
// Several work-groups for every strategy. Races on one cell show only from about the last size.
const std::vector<Geometry> kLarge = {{70001, 1, 1}, {40003, 3, 2}, (1 << 20) + 5};

// One of our own strategies has this long for the further trials at each size.
constexpr double kSecondsForTrials = 0.1;

// A kernel with no test of its bounds may read a whole work-group's elements past the end.
constexpr std::uint64_t kRoomForStrayReads = 16 << 20;

class Checker {
  using Effort = StrategyCheck::Effort;

 public:
  Checker(const StrategyCheck& check, const Strategy& strategy, InputBuffer& buffer, bool is_users)
      : check_(check), strategy_(strategy), is_users_(is_users), buffer_(buffer) {}

  CheckOutcome run() {
    if (check_.effort == Effort::simulated) {
      // Less than a group, whole groups, and just past the 16 KiB of a fast strategy's group.
      const std::uint64_t several_groups = 16384 / info(check_.type).bytes + 5;
      for (const Geometry& geometry : {Geometry{7, 3, 2}, {512}, {several_groups, 1, 1}})
        try_geometry(geometry);
    } else {
      if (is_users_)
        buffer_.reserve(std::min(kRoomForStrayReads, room_on(buffer_.device().info())));
      if (check_.inputs.empty()) try_geometry(0);
      for (const Geometry& geometry : kAwkward) try_geometry(geometry, 1);
      try_special_values();
    }
    if (check_.effort >= Effort::large) {
      for (const Geometry& geometry : kLarge) {
        try_geometry(geometry, check_.effort == Effort::full ? std::min(span_, kUsualSpan) : 0);
      }
    }
    if (ran_any_ || result_.status != CheckStatus::passed) return result_;
    return {CheckStatus::skipped, skip_reason_};
  }

 private:
  static constexpr std::uint64_t kUsualSpan = 256;

  [[nodiscard]] bool wants(const std::string& kind) const {
    return result_.status == CheckStatus::passed &&
           (check_.inputs.empty() || check_.inputs == kind);
  }

  void try_geometry(const Geometry& geometry, std::uint64_t spacing = 0) {
    if (!wants("sizes")) return;
    Problem problem{check_.op, check_.type, geometry};
    // A user's kernel may take no stride or offset, and must still meet each size.
    if (is_users_ && strategy_.refusal(problem, buffer_.device().info(), check_.params))
      problem.geometry = problem.n();
    PreparedCase prepared({strategy_, check_.params, problem, 0}, buffer_);
    if (!admit(prepared)) return;
    const bool simulated = check_.effort == Effort::simulated;
    if (is_users_ && !simulated) verify_user_code(buffer_, 1, prepared);
    const bool is_baffling = is_users_ && prepared.outcome.reason_code == Reason::pattern;
    // The question about one kind of input is asked on every run, and must be quick.
    if (!simulated && (!is_users_ || (spacing > 0 && check_.inputs.empty()))) {
      verify_patterns(buffer_, problem, 1, {&prepared},
                      {is_users_ ? HUGE_VAL : kSecondsForTrials, spacing});
    }
    if (prepared.outcome.stands()) examine(prepared, generate(Distribution::uniform, problem, 1));
    // Rounding may make a long random sum inaccurate.
    if (simulated ? prepared.outcome.status == Status::ok : prepared.outcome.stands()) return;
    fail(prepared, fmt::format("at --size {} --stride {} --offset {}", problem.n(),
                               problem.stride(), problem.offset()));
    if (is_baffling && check_.inputs.empty())
      result_.reason += diagnose(prepared.subject, 1, buffer_);
  }

  void try_special_values() {
    const DeviceInfo& device = buffer_.device().info();
    const bool subnormals =
        !flushes_subnormals_ && (device.backend == Backend::host || device.has("f32_subnormals"));
    const bool exact = strategy_.info().rules.correctly_rounded;
    for (const auto& [kind, description, sources, ddof] :
         special_inputs(check_.op, check_.type, subnormals, exact)) {
      ddof_ = ddof;
      if (!wants(kind) || try_special(sources, "on " + description)) continue;
      // A user's kernel may manage only whole work-groups.
      const std::uint64_t whole = ceil_div(sources.x->size(), span_) * span_;
      try_special(padded(sources, check_.op, whole),
                  fmt::format("on {}, padded to {} elements", description, whole));
    }
  }

  // False if the size alone defeats a user's kernel, so that the values were not tried.
  bool try_special(const Sources& sources, const std::string& where) {
    PreparedCase prepared(
        {strategy_, check_.params, {check_.op, check_.type, sources.x->size(), false, ddof_}, 0},
        buffer_);
    if (!admit(prepared)) return !is_users_;
    if (!check_.inputs.empty() && is_users_) {
      verify_user_code(buffer_, 1, prepared, {0});
      if (!prepared.outcome.stands()) return false;
    }
    examine(prepared, sources);
    if (prepared.outcome.status != Status::ok) fail(prepared, where);
    return true;
  }

  // Takes note of what preparing showed. False if the case cannot run.
  bool admit(const PreparedCase& prepared) {
    const Outcome& outcome = prepared.outcome;
    if (outcome.status == Status::skipped) skip_reason_ = outcome.reason;
    if (outcome.status == Status::error) fail(prepared, "when built");
    span_ = span_of(outcome);
    ran_any_ = ran_any_ || prepared.can_run();
    flushes_subnormals_ = flushes_subnormals_ || outcome.notes.contains("subnormals");
    return prepared.can_run();
  }

  void examine(PreparedCase& prepared, const Sources& sources) {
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
  std::uint64_t ddof_ = 0;
  bool ran_any_ = false;
  bool flushes_subnormals_ = false;
};

}  // namespace

CheckOutcome run_strategy_check(const StrategyCheck& check, const Strategy& strategy,
                                InputBuffer& buffer, bool is_users) {
  return Checker(check, strategy, buffer, is_users).run();
}

}  // namespace rb
