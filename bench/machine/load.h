#pragma once

#include <filesystem>

#include "core/device.h"
#include "machine/stopwatch.h"

namespace rb {

// Tells how busy other processes keep the CPUs that this one may use.
class LoadMeter {
 public:
  // `root` lets tests stand in for /proc.
  explicit LoadMeter(std::filesystem::path root = "/");

  // The mean number of cores since the meter was made, less what the kernel's coarse count
  // explains.
  [[nodiscard]] double cores() const;

 private:
  [[nodiscard]] double others_seconds() const;

  std::filesystem::path root_;
  double start_;
  Stopwatch stopwatch_;
};

// Whether that load spoils timings on the device. A GPU needs only one free core to drive it.
bool disturbs(double load, const DeviceInfo& device);

}  // namespace rb
