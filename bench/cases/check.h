#pragma once

#include <array>
#include <optional>
#include <string>

#include <fmt/format.h>

#include "cases/function.h"
#include "core/strategy.h"
#include "core/text.h"

namespace rb {

enum class CheckStatus { passed, failed, warning, skipped, known_failure };

constexpr std::string_view name_of(CheckStatus status) {
  constexpr std::array kNames = {"passed", "failed", "warning", "skipped", "known_failure"};
  return kNames.at(static_cast<std::size_t>(status));
}

struct CheckOutcome {
  CheckStatus status = CheckStatus::passed;
  std::string reason;  // unless passed, a sentence without a full stop
  std::string expected;
  std::string got;
};

inline constexpr const char* kEventTimerCheck = "event_timer";

inline constexpr std::array kInputKinds = {"sizes", "ties", "nan", "large_mean"};

// One strategy, operator, type and form, over awkward sizes, offsets, strides and special values.
struct StrategyCheck {
  enum class Effort {
    simulated,  // a few calls, for a race detector to watch
    small,
    large,  // also at a size where races show
    full    // and there, with a winner in every work-group
  };

  std::string strategy;
  Op op = Op::sum;
  Type type = Type::f32;
  Params params;
  Effort effort = Effort::small;
  std::string inputs;  // one of kInputKinds, or empty for every input
  Form form = Form::whole;
  std::optional<FunctionForm> function{};  // of a user's function

  [[nodiscard]] std::string name() const {
    std::string text = fmt::format("{}/{}/{}/{}", form == Form::whole ? "strategy" : name_of(form),
                                   strategy, info(op).name, info(type).name);
    for (const auto& [key, value] : params) text += fmt::format("/{}:{}", key, value);
    return text;
  }

  // The flags that select it, for a command.
  [[nodiscard]] std::string flags() const {
    std::string text = fmt::format(" --op {} --type {}", info(op).name, info(type).name);
    if (function) text += function->flags();
    for (const auto& [key, value] : params)
      text += " --param " + shell_quoted(fmt::format("{}={}", key, value));
    return inputs.empty() ? text : text + " --inputs " + inputs;
  }
};

}  // namespace rb
