#include "cli/user_function_flags.h"

#include "cli/flag_group.h"

namespace rb {

void add_user_function(CLI::App& command, Options& options) {
  FunctionFlags& function = options.function_flags;
  FlagGroup flags(command, "Your own function");
  flags.list("--function", "FILE.py:NAME", function.given,
             "a Python function, run as a strategy of its name");
  const auto set_arrays = [&function](const std::string& given) {
    function.arrays = lower(given);
    if (std::ranges::count(Words{"numpy", "torch", "jax", "cupy"}, function.arrays) > 0) return;
    throw UsageError(
        fmt::format("unknown --arrays '{}': choose from numpy, torch, jax, cupy", given));
  };
  flags.value("--arrays", "LIBRARY", set_arrays,
              "numpy, torch, jax or cupy [numpy on the host, torch on CUDA]");
  flags.text("--python", "PROGRAM", function.python,
             "runs functions and frameworks [the one beside this command]");
  if (command.get_name() != "check") return;
  flags.number("--rank", "N", function.rank, 1, 64,
               "of the arrays that it takes [1; with --axis, 2]");
  flags.toggle("--segments", function.segments, "it reduces segments");
  flags.number("--ddof", "K", function.ddof, 0UL, kMostElements,
               "of the variance that it computes [0]");
}

}  // namespace rb
