#include "cli/kernel_inference.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <variant>

#include "cli/console/output.h"
#include "cli/session.h"
#include "core/text.h"
#include "user_code/arguments.h"
#include "user_code/kernel_source.h"

namespace rb {
namespace {

// The largest of this rank's that runs the file; null if there is none.
const DeviceInfo* device_for(const KernelFile& file, const std::vector<DeviceInfo>& devices) {
  const DeviceInfo* largest = nullptr;
  for (const DeviceInfo& device : devices) {
    if (!file.runs_on(device.backend)) continue;
    if (largest == nullptr || device.limits.compute_units > largest->limits.compute_units)
      largest = &device;
  }
  return largest;
}

// A crash costs one convention, and a hang ends the search. A file that does not compile gives
// nothing, and is left for the command to report.
ConventionFound ask(Worker& worker, ConventionSearch search) {
  std::string fate_of_first;
  for (;;) {
    const Reply reply = worker.ask(search);
    const auto* failure = std::get_if<Failure>(&reply);
    if (failure == nullptr) {
      ConventionFound found = std::get<ConventionFound>(reply);
      if (found.is_guess && found.mishap.empty()) found.mishap = fate_of_first;
      return found;
    }
    if (failure->subject == Heartbeat::kNobody || failure->code == Reason::usage) return {};
    if (failure->subject == 0) fate_of_first = failure->reason;
    search.crashed.push_back(failure->subject);
    search.gives_up = failure->code == Reason::timeout;
  }
}

// Those that the user would have had to add.
std::string flags_beyond(const GivenFlags& given, const KernelFile& file,
                         const Convention& chosen) {
  std::string text;
  if (!given.op && chosen.op != Op::sum) text += fmt::format(" --op {}", info(chosen.op).name);
  if (!given.type && chosen.type != Type::f32)
    text += fmt::format(" --type {}", info(chosen.type).name);
  if (chosen.arguments != file.arguments) text += " --args " + shell_quoted(chosen.arguments);
  if (chosen.finish != file.finish) text += fmt::format(" --finish {}", name_of(chosen.finish));
  for (const auto& [name, value] : chosen.launch) {
    if (name != "ITEMS" || value != "1") text += fmt::format(" --param {}={}", name, value);
  }
  return text;
}

void infer(KernelFile& file, Options& options, Session& session) {
  Selection& selection = options.selection;
  const auto given = options.like.empty()
                         ? given_flags(options.kernel_flags, selection)
                         : recorded_flags(options.kernel_flags, options.like, file);
  const DeviceInfo* device = device_for(file, session.devices);
  if (!given || device == nullptr) return;
  const ConventionFound found = ask(session.worker, {*device, file, *given, {}});
  if (!found.convention && !found.mishap.empty()) refuse_kernel(file.path, found.mishap);
  if (!found.convention) return;

  const Convention& chosen = *found.convention;
  const std::string flags = flags_beyond(*given, file, chosen);
  if (!found.is_default && !found.mishap.empty()) {
    refuse_kernel(file.path,
                  fmt::format("no usual way to call it works. With{}, {}", flags, found.mishap));
  }
  if (!found.mishap.empty()) print_line(stderr, fmt::format("{}: {}", file.path, found.mishap));
  if (!flags.empty())
    print_line(stderr,
               fmt::format("{}: {}{}", file.path, found.is_guess ? "guessing" : "using", flags));
  file = chosen.applied_to(file);
  file.is_guessed = found.is_guess;
  if (!flags.empty()) file.flags = flags_of(file);
  if (!options.like.empty()) return;
  // Several files are compared on one problem, so the first decides for the rest.
  if (!given->op) selection.ops = {std::string(info(chosen.op).name)};
  if (selection.types.empty() && selection.files.empty())
    selection.types = {std::string(info(chosen.type).name)};
}

}  // namespace

void infer_kernel_flags(Options& options) {
  const auto first = std::ranges::find(options.kernels, false, &KernelFile::is_generic);
  if (first == options.kernels.end()) return;
  Selection& selection = options.selection;
  define_bare_macros(selection.params, options.kernels);

  // The race detector's simulator is too slow for the trials.
  Options on_devices = options;
  on_devices.checks.races = false;
  if (options.checks.races) on_devices.selection.devices.clear();
  std::optional<Session> session;
  try {
    session.emplace(on_devices);
  } catch (const UsageError&) {  // NOLINT(bugprone-empty-catch): left for the command to report
  }
  for (KernelFile& file : options.kernels) {
    if (session && !file.is_generic()) infer(file, options, *session);
  }

  if (!options.like.empty()) return;
  if (selection.ops.empty())
    selection.ops = {std::string(info(Arguments(first->arguments).usual_op()).name)};
  if (selection.types.empty() && options.command == "check") selection.types = {"f32"};
}

}  // namespace rb
