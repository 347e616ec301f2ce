#include "suite/lab/strategy_checks.h"

#include <fmt/format.h>

#include <array>

#include "data/generator.h"
#include "oracle/verdict.h"
#include "suite/lab/contender.h"
#include "suite/lab/special_inputs.h"
#include "suite/lab/verification.h"
#include "suite/own/diagnosis.h"
#include "suite/own/screen.h"

namespace rb {
namespace {

struct Shape {
  std::uint64_t n;
  std::uint64_t stride = 1;
  std::uint64_t offset = 0;
};

// Nothing, less than a vector, around a group, a later pass with a tail, and every misalignment.
constexpr auto kShapes = std::to_array<Shape>({{0},
                                               {1},
                                               {2, 1, 3},
                                               {7},
                                               {33, 3, 1},
                                               {255},
                                               {256},
                                               {257, 1, 1},
                                               {1000, 2},
                                               {1025, 1, 2},
                                               {4097},
                                               {8195, 1, 3}});
// Several groups for every strategy. Races on one cell show only from about the last size.
constexpr auto kLargeShapes = std::to_array<Shape>({{70001, 1, 1}, {40003, 3, 2}, {(1 << 20) + 5}});

class Checker {
 public:
  Checker(const StrategyCheck& check, const Strategy& strategy, Arena& arena, bool is_users)
      : check_(check), strategy_(strategy), is_users_(is_users), arena_(arena) {}

  CheckOutcome run() {
    if (check_.effort == StrategyCheck::Effort::simulated) {
      // Less than a group, whole groups, and just past the 16 KiB of a fast strategy's group.
      const std::uint64_t several_groups = 16384 / info(check_.type).bytes + 5;
      for (const Shape& shape : {Shape{7, 3, 2}, {512}, {several_groups, 1, 1}}) try_shape(shape);
    } else {
      for (const Shape& shape : kShapes) try_shape(shape);
      try_special_values();
    }
    if (check_.effort == StrategyCheck::Effort::large) {
      for (const Shape& shape : kLargeShapes) try_shape(shape);
    }
    if (ran_any_ || result_.status != CheckStatus::passed) return result_;
    return {CheckStatus::skipped, skip_reason_};
  }

 private:
  void try_shape(Shape shape) {
    // A user's kernel may take no stride or offset, and must still meet each size.
    if (is_users_ &&
        strategy_.refusal({check_.op, check_.type, shape.n, shape.stride, shape.offset},
                          arena_.device().info(), check_.params)) {
      shape = {shape.n};
    }
    const Problem problem{check_.op, check_.type, shape.n, shape.stride, shape.offset};
    attempt(
        problem, generate(Distribution::uniform, problem, 1), true,
        fmt::format("at --size {} --stride {} --offset {}", shape.n, shape.stride, shape.offset));
  }

  void try_special_values() {
    const DeviceInfo& device = arena_.device().info();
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
    Contender contender(strategy_, check_.params, problem, arena_, 0);
    const Outcome& outcome = contender.outcome;
    const bool simulated = check_.effort == StrategyCheck::Effort::simulated;
    if (contender.can_run()) {
      ran_any_ = true;
      flushes_subnormals_ = outcome.notes.contains("subnormals");
      if (random && !simulated) {
        is_users_ ? screen(arena_, problem, 1, contender)
                  : verify_patterns(arena_, problem, 1, {&contender});
      }
      if (outcome.stands()) Referee(arena_, problem, sources, kDefaultTolerance).examine(contender);
    }
    if (outcome.status == Status::skipped) {
      skip_reason_ = outcome.reason;
    } else if (random && !simulated ? !outcome.stands() : outcome.status != Status::ok) {
      result_ = {strategy_.info().peer ? CheckStatus::warning : CheckStatus::failed,
                 fmt::format("{}: {}", where, outcome.reason), outcome.expected.value_or(""),
                 outcome.value.value_or("")};
      if (is_users_ && outcome.reason_code == "pattern") {
        result_.reason += diagnose(strategy_, check_.params, problem, arena_, 0);
      }
    }
  }

  const StrategyCheck& check_;
  const Strategy& strategy_;
  bool is_users_;
  Arena& arena_;
  CheckOutcome result_;
  std::string skip_reason_;
  bool ran_any_ = false;
  bool flushes_subnormals_ = false;
};

}  // namespace

std::string StrategyCheck::name() const {
  std::string text = fmt::format("strategy/{}/{}/{}", strategy, info(op).name, info(type).name);
  for (const auto& [key, value] : params) text += fmt::format("/{}:{}", key, value);
  return text;
}

CheckOutcome run_strategy_check(const StrategyCheck& check, const Strategy& strategy, Arena& arena,
                                bool is_users) {
  return Checker(check, strategy, arena, is_users).run();
}

}  // namespace rb
