#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "cases/record.h"
#include "catalogue/catalogue.h"
#include "measure/input_buffer.h"

namespace rb::test {

// An open device on which strategies are run in this very process.
class Rig {
 public:
  explicit Rig(const DeviceInfo& device);

  [[nodiscard]] const DeviceInfo& info() const { return buffer_.device().info(); }
  InputBuffer& buffer() { return buffer_; }

  // Our own strategies, not the peers.
  [[nodiscard]] std::vector<StrategyPtr> strategies() const;
  [[nodiscard]] StrategyPtr strategy(const std::string& name) const;

  // One call, judged against the oracle; with `patterns`, after the first check too.
  Outcome reduce(const Strategy& strategy, const Problem& problem, const Sources& sources,
                 const Params& params = {}, bool patterns = false);

 private:
  Heartbeat heartbeat_;
  InputBuffer buffer_;
  Catalogue catalogue_;
};

// Runs on the first device of the back end that is its parameter, and skips where there is none.
class OnBackend : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override;
  Rig* rig = nullptr;
};

// Null where the back end has no device.
Rig* rig_for(Backend backend);

std::string backend_name(const testing::TestParamInfo<Backend>& info);

}  // namespace rb::test
