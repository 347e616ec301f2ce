#include "rig.h"

#include <map>

#include "api/internals.h"
#include "measure/verification.h"
#include "worker/messages.h"

namespace rb::test {

Rig::Rig(const DeviceInfo& device)
    : buffer_(Internals::device_of(Queue::open(device.id)), heartbeat_) {}

std::vector<StrategyPtr> Rig::strategies() const {
  std::vector<StrategyPtr> ours;
  for (const auto& name : catalogue_.names()) {
    const StrategyPtr found = strategy(name);
    if (found && !found->info().peer) ours.push_back(found);
  }
  return ours;
}

StrategyPtr Rig::strategy(const std::string& name) const {
  return catalogue_.find(name, info().backend);
}

Outcome Rig::reduce(const Strategy& strategy, const Problem& problem, const Sources& sources,
                    const Params& params, bool patterns) {
  PreparedCase prepared({strategy, params, problem, Heartbeat::kNobody, sources.offsets}, buffer_);
  if (prepared.can_run()) {
    if (patterns) verify_patterns(buffer_, problem, 1, {&prepared});
    Verifier(buffer_, problem, sources, kDefaultTolerance).examine(prepared);
  }
  return prepared.outcome;
}

Rig* rig_for(Backend backend) {
  // Never destroyed: drivers shut down before static objects do.
  static auto& rigs = *new std::map<Backend, std::unique_ptr<Rig>>;
  if (!rigs.contains(backend)) {
    const auto devices = survey_backend(backend, {}).devices;
    rigs[backend] = devices.empty() ? nullptr : std::make_unique<Rig>(devices.front());
  }
  return rigs[backend].get();
}

void OnBackend::SetUp() {
  rig = rig_for(GetParam());
  if (rig == nullptr && GetParam() == Backend::cuda) GTEST_SKIP() << "needs an NVIDIA GPU";
  ASSERT_NE(rig, nullptr) << "no OpenCL device: install pocl-opencl-icd";
}

std::string backend_name(const testing::TestParamInfo<Backend>& info) {
  return std::string(name_of(info.param));
}

}  // namespace rb::test
