// What a machine has, as opposed to what its drivers offer.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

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

struct Card {
  Vendor vendor;
  std::string address;      // on the PCI bus
  std::string render_node;  // "renderD128"; empty unless a kernel driver made one
};

std::vector<Card> gpus_on_pci(const std::filesystem::path& root);

struct Registration {
  std::string source;  // the file or variable that names the library
  std::string library;
};

struct Registry {
  std::filesystem::path place;
  std::vector<Registration> drivers;
};

// The OpenCL drivers that the loader is told of.
Registry opencl_registry(const std::filesystem::path& root);

}  // namespace rb
