#include "select/function_flags.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/machine.h"
#include "core/text.h"
#include "functions/function_strategy.h"
#include "inputs/file.h"

namespace rb {
namespace {

PythonFunction function_in_file(const std::string& given, const FunctionFlags& flags) {
  const auto colon = given.rfind(':');
  if (colon == std::string::npos || colon == 0 || colon + 1 == given.size())
    throw UsageError(fmt::format("--function '{}': write FILE.py:NAME", given));
  const std::string entry = given.substr(colon + 1);
  PythonFunction function{entry, flags.arrays, given.substr(0, colon), entry,
                          " --function " + shell_quoted(given)};
  File::open(function.path, "--function");  // it says why the file cannot be read
  if (!flags.arrays.empty()) function.flags += " --arrays " + flags.arrays;
  if (!flags.python.empty()) function.flags += " --python " + shell_quoted(flags.python);
  return function;
}

}  // namespace

std::string FunctionFlags::interpreter() const {
  return python.empty() ? environment("REDUCEBENCH_PYTHON").value_or("python3") : python;
}

FunctionForm FunctionFlags::form(std::optional<int> axis) const {
  const int dimensions = rank.value_or(axis ? 2 : 1);
  if (segments && (axis || dimensions > 1))
    throw UsageError("--segments takes neither --axis nor --rank");
  if (axis && (*axis < -dimensions || *axis >= dimensions))
    throw UsageError(fmt::format("an array of --rank {} has no --axis {}", dimensions, *axis));
  if (axis && *axis < 0) *axis += dimensions;
  return {Shape(dimensions, 1), axis, segments, ddof};
}

PythonFunctions read_functions(const FunctionFlags& flags, const std::string& callers,
                               Words taken) {
  PythonFunctions functions;
  if (!callers.empty()) functions.push_back({callers, flags.arrays});
  for (const auto& given : flags.given) functions.push_back(function_in_file(given, flags));
  if (functions.empty() &&
      (!flags.arrays.empty() || flags.rank || flags.segments || flags.ddof > 0)) {
    throw UsageError(fmt::format("{} describes a function of your own: name one with --function",
                                 !flags.arrays.empty() ? "--arrays"
                                 : flags.rank          ? "--rank"
                                 : flags.segments      ? "--segments"
                                                       : "--ddof"));
  }

  taken.insert(taken.end(), {"all", kFrameworks});
  Words names;
  for (PythonFunction& function : functions) {
    function.name = sanitised(function.name);
    if (std::ranges::count(taken, lower(function.name), lower) > 0) function.name += ".py";
    if (std::ranges::count(names, lower(function.name)) > 0)
      throw UsageError(fmt::format("two functions are called {}: rename one", function.name));
    names.push_back(lower(function.name));
  }
  return functions;
}

}  // namespace rb
