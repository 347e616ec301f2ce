#pragma once

#include <CLI/CLI.hpp>

#include "cli/options.h"

namespace rb {

// --function, and the flags that go with it.
void add_user_function(CLI::App& command, Options& options);

}  // namespace rb
