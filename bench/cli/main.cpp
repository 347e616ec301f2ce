#include <algorithm>
#include <exception>

#include "cli/commands.h"
#include "cli/console/output.h"
#include "cli/kernel_inference.h"
#include "worker/interruption.h"
#include "worker/server.h"
#include "worker/worker.h"

int main(int argc, char** argv) {
  using namespace rb;
  const std::vector<std::string> arguments(argv, argv + argc);
  if (argc == 2 && arguments[1] == kWorkerArgument) return serve();
  try {
    auto options = parse_options(arguments);
    if (!options) return kFine;
    infer_kernel_flags(*options);
    return std::ranges::find(kCommands, options->command, &Command::name)->run(*options);
  } catch (const Interrupted& interruption) {
    die_of(interruption);
  } catch (const std::exception& fault) {
    print_error(fault.what());
    return kBadUsage;
  }
}
