#pragma once

#include <array>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "jit/kernel_device.h"

namespace rb {

enum class CheckStatus { passed, failed, warning, skipped, known_failure };

constexpr std::string_view name_of(CheckStatus status) {
  constexpr std::array kNames = {"passed", "failed", "warning", "skipped", "known_failure"};
  return kNames.at(static_cast<std::size_t>(status));
}

struct CheckOutcome {
  CheckStatus status = CheckStatus::passed;
  std::string reason;  // unless passed, a sentence without a full stop
  std::string expected;
  std::string got;
};

// `run` throws DeviceError where a driver call fails, and BuildError where a kernel does not build.
struct DeviceCheck {
  std::string name;
  std::function<CheckOutcome(KernelDevice&)> run;
};

// Atomics, barriers and arithmetic, against values worked out on the host. Listing needs no driver.
std::vector<DeviceCheck> device_checks();

}  // namespace rb
