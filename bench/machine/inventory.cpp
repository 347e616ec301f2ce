#include "machine/inventory.h"

#include <algorithm>

#include "core/machine.h"

namespace rb {
namespace {

namespace fs = std::filesystem;

// Sorted; none if the folder cannot be read.
std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    entries.push_back(entry->path());
  }
  std::ranges::sort(entries);
  return entries;
}

std::string first_line(const fs::path& file) {
  const std::string text = read_file(file).value_or("");
  return std::string(trim(std::string_view(text).substr(0, text.find('\n'))));
}

Vendor vendor_with_id(const std::string& id) {
  if (id == "0x10de") return Vendor::nvidia;
  if (id == "0x1002") return Vendor::amd;
  return id == "0x8086" ? Vendor::intel : Vendor::other;
}

}  // namespace

std::vector<Card> gpus_on_pci(const fs::path& root) {
  std::vector<Card> cards;
  for (const fs::path& device : entries_of(root / "sys/bus/pci/devices")) {
    Card card{vendor_with_id(first_line(device / "vendor")), device.filename()};
    // Class 03 is display controllers. AMD's largest GPUs are in 12, processing accelerators.
    const std::string pci_class = first_line(device / "class");
    if (!pci_class.starts_with("0x03") &&
        !(pci_class.starts_with("0x12") && card.vendor == Vendor::amd)) {
      continue;
    }
    for (const fs::path& node : entries_of(device / "drm")) {
      if (node.filename().string().starts_with("renderD")) card.render_node = node.filename();
    }
    cards.push_back(std::move(card));
  }
  return cards;
}

// OCL_ICD_VENDORS names a folder, one .icd file or one library.
Registry opencl_registry(const fs::path& root) {
  const fs::path standard = root / "etc/OpenCL/vendors";
  Registry registry{environment("OCL_ICD_VENDORS").value_or(standard)};
  const auto add_file = [&](const fs::path& file) {
    registry.drivers.push_back({file, first_line(file)});
  };
  std::error_code ignored;
  if (fs::is_directory(registry.place, ignored)) {
    for (const fs::path& file : entries_of(registry.place)) {
      if (file.extension() == ".icd") add_file(file);
    }
  } else if (registry.place.extension() == ".icd") {
    const bool is_bare = !registry.place.has_parent_path();
    add_file(is_bare && fs::exists(standard / registry.place, ignored) ? standard / registry.place
                                                                       : registry.place);
  } else if (registry.place.filename().string().find(".so") != std::string::npos) {
    registry.drivers.push_back({"OCL_ICD_VENDORS", registry.place});
  }
  return registry;
}

}  // namespace rb
