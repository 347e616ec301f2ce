#pragma once

#include <optional>

#include "cases/function.h"
#include "core/strategy.h"
#include "functions/interpreter.h"

namespace rb {

// What --strategy takes for all of frameworks().
inline constexpr const char* kFrameworks = "frameworks";

// The peers that are called through Python.
PythonFunctions frameworks();

// With no interpreter, its cases can be planned but not run. With no form, it is given the simplest
// arrays that hold each problem.
StrategyPtr function_strategy(PythonFunction function, const Interpreter* interpreter,
                              std::optional<FunctionForm> form = std::nullopt);

}  // namespace rb
