#include "cli/kernel_advice.h"

#include <fmt/format.h>

#include "cli/console/output.h"
#include "conformance/device_checks.h"
#include "worker/runner.h"

namespace rb {
namespace {

// Generated data for `count` of what an exported program takes any number of: elements, rows, or
// the matrices of a stack. None if that would be far larger than the original.
std::optional<Workload> with_slices(const Workload& original, std::uint64_t count) {
  constexpr std::uint64_t kRoomy = 1 << 24;
  const Workload other{.device = original.device,
                       .op = original.op,
                       .type = original.type,
                       .n = count,
                       .ddof = original.ddof};
  if (original.is_whole()) return other;
  const Problem problem = original.problem();
  const bool is_one_matrix = problem.width() == problem.outputs();
  Workload matrix = other;
  matrix.axis = is_one_matrix ? 0 : 1;
  matrix.shape = is_one_matrix ? Shape{count, problem.width()}
                               : Shape{count, problem.length(), problem.width()};
  matrix.n = count * elements_in({matrix.shape.begin() + 1, matrix.shape.end()});
  if (matrix.n > std::max(2 * original.n, kRoomy)) return std::nullopt;
  return matrix;
}

std::string doubt_of_flags(const KernelFile& kernel) {
  if (!kernel.is_guessed) return "";
  return fmt::format(
      "\nit is wrong in each usual way to call it. If it expects another, say so with --op, "
      "--args, --finish, or --param GROUP_SIZE, {} or GROUPS",
      kernel.takes_matrix() ? "PER_OUTPUT" : "ITEMS");
}

}  // namespace

std::string doubt_of_driver(const DeviceInfo& device, const KernelFile& kernel,
                            StrategyCheck check) {
  const auto fault = barrier_loop_fault(device);
  const bool may_have_barrier =
      kernel.is_generic() || kernel.text.find("barrier") != std::string::npos;
  if (!fault || !may_have_barrier) return "";
  check.inputs.clear();
  return fmt::format(
      "\nthe driver may be to blame: {}. If the first of these passes, on a simulator, try another "
      "driver; the second shows the fault"
      "\n  reducebench check --races{}{}\n  reducebench check --device {} --only barrier_loop",
      *fault, kernel.flags, check.flags(), device.id);
}

void KernelAdvisor::advise(Record& record) {
  auto& [workload, spec, outcome] = record;
  const DeviceInfo& device = device_by_id(session_.selected, workload.device);
  const KernelFile* kernel = session_.catalogue.file_of(spec.strategy, device.backend);
  if (kernel == nullptr && !session_.catalogue.is_users_function(spec.strategy)) return;
  StrategyCheck check{spec.strategy, workload.op, workload.type, spec.params()};
  if (const Form form = workload.problem().form(); form != Form::general) check.form = form;
  if (kernel == nullptr) {
    check.function = workload.function_form();
    check.form = check.function->form();
  } else if (outcome.status == Status::wrong) {
    outcome.reason += doubt_of_flags(*kernel) + doubt_of_driver(device, *kernel, check);
  }
  if (!outcome.stands()) return;
  const std::string key = device.id + check.name() + check.flags();
  if (!caveats_.contains(key)) caveats_[key] = find_caveats(device, check);
  outcome.caveats = caveats_[key];
}

// Each is a request of its own, so that a crash or a hang here leaves the case as it was.
Words KernelAdvisor::find_caveats(const DeviceInfo& device, StrategyCheck check) {
  constexpr std::array kInputs = {
      "sizes other than the one that ran, such as those that fill no whole work-group", "ties",
      "NaN", "a mean that is far larger than the spread"};
  static_assert(kInputs.size() == kInputKinds.size());
  Words caveats;
  for (std::size_t k = 0; k < kInputKinds.size(); ++k) {
    check.inputs = kInputKinds.at(k);
    const Reply reply = session_.worker.ask(StrategyCheckRequest{device, check});
    const auto* failure = std::get_if<Failure>(&reply);
    const CheckOutcome found = failure != nullptr
                                   ? CheckOutcome{CheckStatus::failed, failure->reason}
                                   : std::get<CheckOutcome>(reply);
    if (found.status != CheckStatus::failed) continue;
    std::string& caveat =
        caveats.emplace_back(fmt::format("It goes wrong on {} ({}).", kInputs.at(k), found.reason));
    if (const auto flags = session_.catalogue.flags_for(check.strategy, device.backend);
        !flags.empty())
      caveat += fmt::format(" To see it: reducebench check --device {}{}{}", device.id, flags,
                            check.flags());
    // The other inputs are of odd sizes too, and would only bring the worker down again.
    if (failure != nullptr && k == 0) break;
  }
  return caveats;
}

SizeLimit KernelAdvisor::verified_sizes(const Record& winner, Settings settings) {
  const DeviceInfo& device = device_by_id(session_.selected, winner.workload.device);
  if (session_.catalogue.file_of(winner.spec.strategy, device.backend) == nullptr) return {};
  settings.timed = false;
  Case spec = winner.spec;
  spec.preset = winner.outcome.params;
  spec.budgeted = false;
  const auto fault_in = [&](const Workload& workload) -> std::optional<std::string> {
    const Record record = Runner(session_.worker, settings).run(device, {workload, {spec}}).front();
    if (!record.fails()) return std::nullopt;
    return fmt::format(
        "at {}, {}", workload.axis ? shape_text(workload.shape) : fmt::format("n = {}", workload.n),
        split(record.outcome.reason, '\n').front());
  };
  const auto fault_at =
      [&](std::initializer_list<std::uint64_t> counts) -> std::optional<std::string> {
    for (const std::uint64_t count : counts) {
      const auto workload = with_slices(winner.workload, count);
      if (auto fault = workload ? fault_in(*workload) : std::nullopt) return fault;
    }
    return std::nullopt;
  };
  // Races show only at a large size, and a fixed grid that does not loop only beyond its reach.
  const std::uint64_t span = span_of(winner.outcome);
  const auto groups =
      parse_number<std::uint64_t>(joined(spec.preset, {{"GROUPS", "0"}}).at("GROUPS"));
  const std::uint64_t large = std::max(ceil_div(1 << 22, span), 2 * groups.value_or(0)) * span;
  SizeLimit limit;
  auto fault = fault_at({span, 2 * span, 3 * span, 1000 * span, large});
  if (fault) {
    limit.only = winner.workload.n;
  } else if ((fault = fault_at({1, 7, span + 1, 70001}))) {
    const bool fills_groups = winner.workload.is_whole() && winner.workload.n % span == 0;
    limit = fills_groups ? SizeLimit{.multiple = span} : SizeLimit{winner.workload.n};
  }
  if (fault)
    print_warning(fmt::format("the program takes {}, because {} is wrong {}", limit.text(),
                              spec.strategy, *fault));
  return limit;
}

}  // namespace rb
