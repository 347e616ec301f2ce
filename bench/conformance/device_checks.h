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

std::vector<DeviceCheck> atomic_checks();
std::vector<DeviceCheck> basic_checks();

// Atomics, barriers and arithmetic, against values worked out on the host. Listing needs no driver.
inline std::vector<DeviceCheck> device_checks() {
  std::vector<DeviceCheck> checks = basic_checks();
  const std::vector<DeviceCheck> atomics = atomic_checks();
  checks.insert(checks.end(), atomics.begin(), atomics.end());
  return checks;
}

}  // namespace rb
