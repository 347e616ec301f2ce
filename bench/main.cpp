#include <algorithm>
#include <exception>

#include "commands.h"
#include "console/output.h"
#include "suite/machine/affinity.h"
#include "suite/worker/interruption.h"
#include "suite/worker/serve.h"

int main(int argc, char** argv) {
  using namespace rb;
  unbind_first_thread();
  const std::vector<std::string> arguments(argv, argv + argc);
  if (argc == 2 && arguments[1] == kWorkerArgument) return serve();
  try {
    const auto options = parse_options(arguments);
    if (!options) return kFine;
    return std::ranges::find(kCommands, options->command, &Command::name)->run(*options);
  } catch (const Interrupted& interruption) {
    die_of(interruption);
  } catch (const std::exception& fault) {
    print_error(fault.what());
    return kBadUsage;
  }
}
