#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cases/check.h"
#include "jit/kernel_device.h"

namespace rb {

// `run` throws DeviceError where a driver call fails, and BuildError where a kernel does not build.
struct DeviceCheck {
  std::string name;
  std::function<CheckOutcome(KernelDevice&)> run;
};

// Atomics, barriers and arithmetic, against values worked out on the host. Listing needs no driver.
std::vector<DeviceCheck> device_checks();
void add_atomic_checks(std::vector<DeviceCheck>& checks);
void add_barrier_loop_checks(std::vector<DeviceCheck>& checks);

// If the driver is known to fail the last of those: a sentence, with the version that fixes it.
std::optional<std::string> barrier_loop_fault(const DeviceInfo& device);

}  // namespace rb
