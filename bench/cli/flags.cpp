#include "cli/options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdint>
#include <filesystem>

#include "cases/axes.h"
#include "cli/commands.h"
#include "cli/flag_group.h"
#include "cli/user_function_flags.h"
#include "cli/user_kernel_flags.h"
#include "machine/version.h"

namespace rb {
namespace {

constexpr const char* kExamples = R"(Examples:
  reducebench                                  verify and time the default suite on every device
  reducebench --device gpu --op iamax --size 2^10..2^28
  reducebench --input readings.npy             which strategy suits my array?
  reducebench reduce --input prices.csv --column total --type f64
  reducebench --op var --axis 1                a variance for each row, at several lengths
  reducebench check --device opencl:0          can this driver be trusted?
  reducebench --kernel dot.cl --op dot         is my kernel right, and how fast is it?
  reducebench --function mine.py:f --axis 1    the same for a NumPy, PyTorch or Triton function
  reducebench tune --device gpu --op sum       find the best parameters, for later runs to use
  reducebench export --device gpu --op sum     take the fastest kernel home

`reducebench COMMAND --help` lists a command's flags.
Exit status: 0 fine; 1 a wrong answer, an error or a failed check; 2 bad usage or input.)";

void add_axes(FlagGroup& flags, Selection& selection, bool of_input) {
  for (const Axis& axis : axes()) {
    if (axis.is_input != of_input) continue;
    if (axis.list != nullptr) {
      flags.list(axis.flag, axis.placeholder, selection.*axis.list, axis.help);
    } else {
      const auto set = [&](const std::string& given) {
        if (axis.is_optional && given.empty())
          throw UsageError(fmt::format("{} is empty: give it a value, or leave it out", axis.flag));
        axis.set(selection.common, given);
      };
      flags.value(axis.flag, axis.placeholder, set, axis.help);
    }
  }
}

void add_subjects(CLI::App& command, Options& options) {
  Selection& selection = options.selection;
  FlagGroup flags(command, "Selection (lists take commas; see `reducebench list`)");
  add_axes(flags, selection, false);
  flags.list("--strategy", "LIST", selection.strategies,
             "strategies, peer libraries, and frameworks [all but those]");
  flags.list("--param", "NAME=V1,V2", selection.params,
             "a strategy's parameter; each value makes a case");
}

void add_input(CLI::App& command, Options& options) {
  Selection& selection = options.selection;
  FlagGroup flags(command, "Input");
  add_axes(flags, selection, true);
  const auto add_file = [&selection](const std::string& given) {
    selection.files.push_back(given == "-" ? "/dev/stdin" : given);
  };
  flags.each("--input", "FILE", add_file, ".npy, raw .bin, text or CSV, or -; twice for dot");
  flags.list("--column", "NAME|N", selection.columns, "of a text file, from 1; twice for dot");
}

void set_min_time(Settings& settings, std::string text) {
  const std::string flag = "--benchmark_min_time";
  const bool counts = text.ends_with('x');
  if (counts || text.ends_with('s')) text.pop_back();
  settings.iterations = counts ? number_from<std::uint64_t>(flag, text, 1, 1'000'000'000) : 0;
  if (!counts) settings.min_time = number_from(flag, text, 0.0, 3600.0);
}

void add_timeout(FlagGroup& flags, Options& options) {
  flags.number("--timeout", "SECONDS", options.settings.timeout, 0.001, 1e6,
               "a call that takes longer is stopped, and is an error [60]");
}

// What every command that times has.
FlagGroup add_judging(CLI::App& command, Options& options) {
  FlagGroup flags(command, "Measuring");
  add_timeout(flags, options);
  flags.number("--tolerance", "FACTOR", options.settings.tolerance, 0.0, 1e18,
               "epsilons of error beyond which a float result is inaccurate [1000]");
  flags.either("--clock", "wall", "device", options.rule.device_clock,
               "what ranks the cases [wall]");
  flags.text("--tuning", "FILE|none", options.tuning,
             "the tuned parameters [reducebench/tuning.json in the cache folder]");
  return flags;
}

void add_digits(FlagGroup& flags, Options& options) {
  flags.number("--digits", "N", options.rule.digits, 0, 17,
               "recommend only answers with N correct digits [3, or the most reached]");
}

void add_measuring(CLI::App& command, Options& options) {
  Settings& settings = options.settings;
  FlagGroup flags = add_judging(command, options);
  add_digits(flags, options);
  const auto set_budget = [&options](const std::string& given) {
    options.settings.budget = number_from("--budget", given, 1e-9, 1e6);
    options.selection.budget_given = true;
  };
  flags.value("--budget", "SECONDS", set_budget, "skip a case whose call would take longer [0.25]");
  flags.text("--like", "FILE", options.like, "repeat the cases and parameters of a result file");

  flags.toggle("--tables", options.tables, "show every case, and not only the winners");
  FlagGroup google(command, "Google Benchmark's flags");
  google.text("--benchmark_filter", "REGEX", options.selection.filter, "on the case name");
  google.number("--benchmark_repetitions", "N", settings.repetitions, 1, 10'000, "[5]");
  google.value(
      "--benchmark_min_time", "0.1s|100x",
      [&settings](const std::string& given) { set_min_time(settings, given); },
      "of each repetition [0.005s]");
  google.toggle("--benchmark_list_tests", options.list_only, "print the case names and stop");
  google.either("--benchmark_format", "console", "json", options.json_output, "of standard output");
  const auto only_json = [](const std::string& given) {
    if (given != "json") throw UsageError("--benchmark_out_format: the file is always json");
  };
  google.value("--benchmark_out_format", "json", only_json, "of the result file");
}

void add_output(CLI::App& command, Options& options) {
  const auto add_label = [&options](const std::string& given) {
    const auto equals = given.find('=');
    if (equals == 0 || equals == std::string::npos) {
      throw UsageError(fmt::format("--label '{}': write KEY=VALUE", given));
    }
    options.labels[given.substr(0, equals)] = given.substr(equals + 1);
  };
  FlagGroup flags(command, "Output");
  flags.text("--out,--benchmark_out", "FILE", options.out,
             "the result file; {host}, {rank} and {date} are filled in");
  flags.each("--label", "KEY=VALUE", add_label, "stored in the result's context");
}

void add_checking(CLI::App& command, Options& options) {
  FlagGroup flags(command, "Checking");
  flags.toggle("--full", options.checks.full,
               "every operator and type, and a winner in every work-group");
  flags.toggle("--small", options.checks.small, "no large inputs, for simulators");
  flags.toggle("--races", options.checks.races, "look for races under Oclgrind, on its device");
  flags.list("--only", "LIST", options.checks.only, "names, their first parts, or with * and ?");
  const auto set_inputs = [&options](const std::string& given) {
    options.checks.inputs = lower(given);
    if (std::ranges::count(kInputKinds, options.checks.inputs) > 0) return;
    throw UsageError(
        fmt::format("unknown --inputs '{}': choose from {}", given, fmt::join(kInputKinds, ", ")));
  };
  flags.value("--inputs", "sizes|ties|nan|large_mean", set_inputs,
              "try the strategies on one kind of input [all]");
  flags.toggle("--list", options.list_only, "print the names and stop");
  flags.number("--repeat", "N", options.repeat, 1, 1'000'000, "run each check N times [1]");
  flags.text("--known-failures", "FILE", options.known_failures,
             "checks that may fail, one a line");
  add_timeout(flags, options);
}

void add_flags(CLI::App& command, Options& options) {
  const std::string& name = command.get_name();
  if (name == "devices" || name == "list") return;
  add_subjects(command, options);
  add_user_kernel(command, options);
  if (name != "tune" && name != "export") add_user_function(command, options);
  if (name == "check") {
    add_checking(command, options);
    return add_output(command, options);
  }
  add_input(command, options);
  if (name == "tune") {
    FlagGroup flags = add_judging(command, options);
    flags.toggle("--list", options.list_only, "print the values that would be searched, and stop");
    flags.number("--time", "SECONDS", options.tuning_seconds, 0.001, 1e6,
                 "for the whole search [60]");
    command.footer(
        "With no --strategy or --kernel, it tunes `tuned`. A --param with one value is fixed;\n"
        "one with several is searched over those.\n\n"
        "Examples:\n  reducebench tune --device opencl:0 --op sum --type f32 --time 30");
  } else if (name == "export") {
    FlagGroup flags = add_judging(command, options);
    add_digits(flags, options);
    FlagGroup(command, "Output").text("--out", "FOLDER", options.out, "where the two files go [.]");
    command.footer(
        "It takes one --op [sum], --type, and --size [2^24] or --shape. If that leaves several\n"
        "cases, it times them and exports the winner.\n\n"
        "Examples:\n  reducebench export --device opencl:0 --strategy tuned --op dot\n"
        "  reducebench export --device gpu --op var --shape 4096x1024 --axis 1");
  } else {
    add_measuring(command, options);
    add_output(command, options);
    if (name != "reduce") return;
    FlagGroup(command, "Output")
        .text("--save", "FILE.npy", options.settings.save, "the outputs of the one selected case");
  }
}

}  // namespace

bool read_flags(std::vector<std::string> words, Options& options) {
  CLI::App app("Verifies and times parallel reductions on every device, beside the best libraries.",
               "reducebench");
  app.set_version_flag("--version",
                       fmt::format("reducebench {} ({})", kBuild.version, kBuild.commit));
  app.footer(kExamples);
  app.require_subcommand(0, 1);
  for (const Command& command : kCommands) {
    add_flags(*app.add_subcommand(std::string(command.name), std::string(command.summary)),
              options);
  }
  try {
    std::ranges::reverse(words);
    app.parse(words);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return false;
  } catch (const CLI::ParseError& fault) {
    for (const auto& word : app.remaining(true)) {
      std::error_code ignored;
      if (!std::filesystem::is_regular_file(word, ignored)) continue;
      throw UsageError(fmt::format("{} needs a flag before it, such as --input or --kernel", word));
    }
    throw UsageError(fmt::format("{}; see `reducebench {} --help`", fault.what(), options.command));
  }
  return true;
}

}  // namespace rb
