// What a machine has, as opposed to what its drivers offer.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "machine/vendor.h"

namespace rb {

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
