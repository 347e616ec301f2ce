#include "cli/options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/commands.h"
#include "core/names.h"
#include "core/text.h"

namespace rb {
namespace {

// A kernel runs beside what --strategy names, or else beside one yardstick.
void select_kernels(Options& options) {
  Selection& selection = options.selection;
  std::optional<int>& axis = selection.common.axis;
  if (axis) options.kernel_flags.axis = axis;
  options.kernels = read_kernels(options.kernel_flags, selection.ops);
  if (options.kernels.empty()) return;
  // Under --like, the baseline selects the cases; --op and --axis only say what the kernel does.
  if (!options.like.empty()) {
    selection.ops.clear();
    return axis.reset();
  }
  if (!axis && selection.segments.empty() &&
      std::ranges::any_of(options.kernels, &KernelFile::takes_matrix))
    axis = -1;
  const bool compares =
      options.command == "run" || (options.command == "reduce" && options.settings.save.empty());
  if (compares && selection.strategies.empty()) selection.strategies = {"tuned"};
  for (const KernelFile& file : options.kernels) selection.strategies.push_back(file.name);
}

// So does a function. It computes one operator, and by default on one device.
void select_functions(Options& options) {
  Selection& selection = options.selection;
  const FunctionFlags& flags = options.function_flags;
  options.functions =
      read_functions(flags, options.caller != nullptr ? options.caller->function : "",
                     Catalogue(options.kernels).names());
  if (options.functions.empty() || !options.like.empty()) return;
  if (selection.ops.empty()) selection.ops = {"sum"};
  if (pick_ops(selection.ops, {}).items.size() != 1)
    throw UsageError("a function computes one operator: give one --op");
  if (selection.devices.empty() && options.kernels.empty()) {
    if (flags.arrays.empty() || flags.arrays == "numpy") selection.devices = {"host"};
    if (flags.arrays == "cupy") selection.devices = {"cuda"};
  }
  if (options.command == "check") {
    options.checks.function = flags.form(options.kernel_flags.axis);
    if (selection.types.empty()) selection.types = {"f32"};
  }
  const bool compares =
      options.command == "run" ||
      (options.command == "reduce" && options.caller == nullptr && options.settings.save.empty());
  if (compares && selection.strategies.empty()) selection.strategies = {"tuned"};
  for (const PythonFunction& function : options.functions)
    selection.strategies.push_back(function.name);
}

// `run` may be left out.
void make_command_explicit(std::vector<std::string>& words) {
  if (!words.empty() && lower(words[0]) == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  const Words general = {"-h", "--help", "--version"};
  if (words.empty() || (words[0].starts_with('-') && std::ranges::count(general, words[0]) == 0)) {
    words.insert(words.begin(), "run");
  }
  if (words[0].starts_with('-')) return;
  const Words commands = names_in(kCommands);
  if (std::ranges::count(commands, lower(words[0])) == 0) {
    throw UsageError(fmt::format("unknown command '{}': choose from {}; a file needs --input",
                                 words[0], fmt::join(commands, ", ")));
  }
  words[0] = lower(words[0]);
}

}  // namespace

std::optional<Options> parse_options(std::vector<std::string> arguments, Settings defaults,
                                     Caller* caller) {
  Options options{.caller = caller, .settings = std::move(defaults)};
  std::vector<std::string> words(arguments.begin() + 1, arguments.end());
  options.arguments = std::move(arguments);
  make_command_explicit(words);
  options.command = words.front();

  if (!read_flags(std::move(words), options)) return std::nullopt;
  select_kernels(options);
  select_functions(options);
  if (options.command == "tune" && options.selection.strategies.empty()) {
    options.selection.strategies = {"tuned"};
  }
  return options;
}

}  // namespace rb
