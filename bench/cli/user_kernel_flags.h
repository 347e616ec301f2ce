#pragma once

#include <CLI/CLI.hpp>

#include "cli/options.h"

namespace rb {

void add_user_kernel(CLI::App& command, Options& options);

}  // namespace rb
