#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cases/case.h"
#include "results/winner.h"
#include "select/check_schedule.h"
#include "select/function_flags.h"
#include "select/kernel_flags.h"
#include "select/pick.h"

namespace rb {

// The Python program that runs a command in its own process, through rb.bench or rb.verify.
struct Caller {
  const Interpreter& interpreter;
  std::string function;    // the name of its function
  std::string document{};  // the result, once the command has run
};

struct Options {
  std::string command;
  std::vector<std::string> arguments;  // the whole command line

  Selection selection;
  KernelFlags kernel_flags;
  KernelFiles kernels;
  FunctionFlags function_flags;
  PythonFunctions functions;
  Caller* caller = nullptr;
  Settings settings;
  std::string like;
  WinnerRule rule;
  bool tables = false;

  std::string out;
  std::map<std::string, std::string> labels;
  bool list_only = false;
  bool json_output = false;

  CheckSelection checks;
  int repeat = 1;
  std::string known_failures;

  std::string tuning;  // a file, "none", or empty for the one in the cache folder
  double tuning_seconds = 60;
};

// Empty if it printed the help or the version. Throws UsageError.
std::optional<Options> parse_options(std::vector<std::string> arguments, Settings defaults = {},
                                     Caller* caller = nullptr);

// Fills in `options` from the words after the program's name, of which a command's name is the
// first. False if they asked for the help or the version, which it has printed. Throws UsageError.
bool read_flags(std::vector<std::string> words, Options& options);

}  // namespace rb
