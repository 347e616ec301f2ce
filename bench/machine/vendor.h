#pragma once

#include "core/device.h"
#include "core/text.h"

namespace rb {

enum class Vendor { nvidia, amd, intel, other };

// Some drivers give themselves as the vendor, and the card's maker only in its name.
inline Vendor vendor_of(const DeviceInfo& device) {
  const std::string text = lower(device.vendor + " " + device.name);
  const auto says = [&](const char* word) { return text.find(word) != std::string::npos; };
  if (says("nvidia")) return Vendor::nvidia;
  if (says("amd") || says("advanced micro")) return Vendor::amd;
  return says("intel") ? Vendor::intel : Vendor::other;
}

}  // namespace rb
