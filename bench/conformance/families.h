#pragma once

#include <vector>

#include "conformance/device_checks.h"

namespace rb {

std::vector<DeviceCheck> atomic_checks();
std::vector<DeviceCheck> basic_checks();

}  // namespace rb
