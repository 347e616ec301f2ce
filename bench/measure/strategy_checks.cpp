
#include <fmt/format.h>

#include "inputs/generator.h"
#include "measure/prepared_case.h"
#include "measure/verification.h"
#include "oracle/pattern.h"
#include "oracle/verdict.h"

namespace rb {
namespace {

// Sizes, strides and offsets: nothing, less than a vector, around a work-group, a later pass with a
// tail, and every misalignment.
const std::vector<Geometry> kAwkward = {0,    1,           {2, 1, 3},   7,         {33, 3, 1},
                                        255,  256,         {257, 1, 1}, {1000, 2}, {1025, 1, 2},
                                        4097, {8195, 1, 3}};
// Several work-groups for every strategy. Races on one cell show only from about the last size.
const std::vector<Geometry> kLarge = {{70001, 1, 1}, {40003, 3, 2}, (1 << 20) + 5};

class Checker {
 public:
  Checker(const StrategyCheck& check, const Strategy& strategy, InputBuffer& buffer, bool is_users)
      : check_(check), strategy_(strategy), is_users_(is_users), buffer_(buffer) {}

  CheckOutcome run() {
    if (check_.effort == StrategyCheck::Effort::simulated) {
      // Less than a group, whole groups, and just past the 16 KiB of a fast strategy's group.
      const std::uint64_t several_groups = 16384 / info(check_.type).bytes + 5;
      for (const Geometry& geometry : {Geometry{7, 3, 2}, {512}, {several_groups, 1, 1}}) {
        try_geometry(geometry);
      }
    } else {
      for (const Geometry& geometry : kAwkward) try_geometry(geometry);
      try_special_values();
    }
    if (check_.effort == StrategyCheck::Effort::large) {
      for (const Geometry& geometry : kLarge) try_geometry(geometry);
    }
    if (ran_any_ || result_.status != CheckStatus::passed) return result_;
    return {CheckStatus::skipped, skip_reason_};
  }

 private:
  void try_geometry(const Geometry& geometry) {
    Problem problem{check_.op, check_.type, geometry};
    // A user's kernel may take no stride or offset, and must still meet each size.
    if (is_users_ && strategy_.refusal(problem, buffer_.device().info(), check_.params)) {
      problem.geometry = problem.n();
    }
    attempt(problem, generate(Distribution::uniform, problem, 1), true,
            fmt::format("at --size {} --stride {} --offset {}", problem.n(), problem.stride(),
                        problem.offset()));
  }

  void try_special_values() {
    const DeviceInfo& device = buffer_.device().info();
    const bool subnormals =
        !flushes_subnormals_ && (device.backend == Backend::host || device.has("f32_subnormals"));
    const bool exact = strategy_.info().rules.correctly_rounded;
    for (const auto& input : special_inputs(check_.op, check_.type, subnormals, exact)) {
      attempt({check_.op, check_.type, input.sources.x->size()}, input.sources, false,
              "on " + input.description);
    }
  }

  // Rounding may make a long random sum inaccurate, but not one of the special inputs.
  void attempt(const Problem& problem, const Sources& sources, bool random,
               const std::string& where) {
    if (result_.status != CheckStatus::passed) return;
    PreparedCase prepared({strategy_, check_.params, problem, 0}, buffer_);
    const Outcome& outcome = prepared.outcome;
    const bool simulated = check_.effort == StrategyCheck::Effort::simulated;
    if (prepared.can_run()) {
      ran_any_ = true;
      flushes_subnormals_ = outcome.notes.contains("subnormals");
      if (random && !simulated) {
        is_users_ ? verify_user_code(buffer_, 1, prepared)
                  : verify_patterns(buffer_, problem, 1, {&prepared});
      }
      if (outcome.stands())
        Verifier(buffer_, problem, sources, kDefaultTolerance).examine(prepared);
    }
    if (outcome.status == Status::skipped) {
      skip_reason_ = outcome.reason;
    } else if (random && !simulated ? !outcome.stands() : outcome.status != Status::ok) {
      result_ = {strategy_.info().peer ? CheckStatus::warning : CheckStatus::failed,
                 fmt::format("{}: {}", where, outcome.reason), outcome.expected.value_or(""),
                 outcome.value.value_or("")};
      if (is_users_ && outcome.reason_code == Reason::pattern) {
        result_.reason += diagnose(prepared.subject, buffer_);
      }
    }
  }

  const StrategyCheck& check_;
  const Strategy& strategy_;
  bool is_users_;
  InputBuffer& buffer_;
  CheckOutcome result_;
  std::string skip_reason_;
  bool ran_any_ = false;
  bool flushes_subnormals_ = false;
};

}  // namespace

CheckOutcome run_strategy_check(const StrategyCheck& check, const Strategy& strategy,
                                InputBuffer& buffer, bool is_users) {
  return Checker(check, strategy, buffer, is_users).run();
}

}  // namespace rb
