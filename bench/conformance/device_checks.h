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

}  // namespace rb
