#pragma once

#include <memory>

#include "core/device.h"
#include "core/strategy.h"

namespace rb {

// The processor that runs this program, as a device that needs no driver.
DeviceInfo describe_host();
std::shared_ptr<Device> open_host();

std::vector<StrategyPtr> host_strategies();

}  // namespace rb
