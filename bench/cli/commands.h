#pragma once

#include <array>
#include <string_view>

#include "cli/options.h"

namespace rb {

enum ExitStatus { kFine = 0, kFoundFault = 1, kBadUsage = 2 };

ExitStatus run_command(const Options& options);  // and reduce
ExitStatus devices_command(const Options& options);
ExitStatus list_command(const Options& options);
ExitStatus check_command(const Options& options);
ExitStatus tune_command(const Options& options);
ExitStatus export_command(const Options& options);

struct Command {
  std::string_view name;
  ExitStatus (*run)(const Options&);
  std::string_view summary;
};

inline constexpr auto kCommands = std::to_array<Command>({
    {"run", run_command, "Verify and time the selected cases (the default)"},
    {"reduce", run_command, "Show each strategy's answer beside the exact one, untimed"},
    {"devices", devices_command, "Show the devices, and why an expected one is missing"},
    {"list", list_command, "Show the strategies, operators, types, generators and segments"},
    {"check", check_command, "Test the devices, and every strategy on them"},
    {"tune", tune_command, "Search a strategy's parameters, and remember the winners"},
    {"export", export_command, "Write the winning case as a kernel and a host program"},
});

}  // namespace rb
