#include "conformance/device_checks.h"

#include "conformance/families.h"

namespace rb {

std::vector<DeviceCheck> device_checks() {
  std::vector<DeviceCheck> checks = basic_checks();
  const std::vector<DeviceCheck> atomics = atomic_checks();
  checks.insert(checks.end(), atomics.begin(), atomics.end());
  return checks;
}

}  // namespace rb
