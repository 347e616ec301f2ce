#pragma once

#include <memory>
#include <vector>

#include "core/device.h"
#include "core/strategy.h"

namespace rb {

// The processor that runs this program, as a device that needs no driver.
DeviceInfo describe_host();
std::unique_ptr<Device> open_host();

std::vector<StrategyPtr> host_strategies();

// Reads its input as fast as the processor can: an exclusive or of contiguous u32.
StrategyPtr host_read_probe();

}  // namespace rb
