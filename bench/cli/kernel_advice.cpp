#include "cli/kernel_advice.h"

#include <fmt/format.h>

#include "conformance/device_checks.h"

namespace rb {

std::string doubt_of_driver(const DeviceInfo& device, const KernelFile& kernel,
                            StrategyCheck check) {
  const auto fault = barrier_loop_fault(device);
  if (!fault) return "";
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
  if (kernel == nullptr) return;
  const StrategyCheck check{spec.strategy, workload.op, workload.type, spec.params()};
  if (outcome.status == Status::wrong) outcome.reason += doubt_of_driver(device, *kernel, check);
  if (!outcome.stands()) return;
  const std::string key = device.id + check.name();
  if (!caveats_.contains(key)) caveats_[key] = find_caveats(device, *kernel, check);
  outcome.caveats = caveats_[key];
}

// Each is a request of its own, so that a crash or a hang here leaves the case as it was.
Words KernelAdvisor::find_caveats(const DeviceInfo& device, const KernelFile& kernel,
                                  StrategyCheck check) {
  constexpr std::array kInputs = {
      "sizes other than the one that ran, such as those that fill no whole work-group", "ties",
      "NaN"};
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
    caveats.push_back(
        fmt::format("It goes wrong on {} ({}). To see it: reducebench check --device {}{}{}",
                    kInputs.at(k), found.reason, device.id, kernel.flags, check.flags()));
    // The other inputs are of odd sizes too, and would only bring the worker down again.
    if (failure != nullptr && k == 0) break;
  }
  return caveats;
}

}  // namespace rb
