#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "inputs/file.h"

namespace rb {

// Oclgrind, a simulated OpenCL device that watches every access to memory.
class RaceDetector {
 public:
  // Throws UsageError if it is not installed.
  RaceDetector();

  // The command that a worker is started through.
  [[nodiscard]] std::vector<std::string> wrapper() const;

  // What it has reported since the last call, if anything: each fault once, with its line. It stops
  // reporting after a while, so a worker that has been reported on must be replaced.
  [[nodiscard]] std::optional<std::string> take_report() const;

 private:
  [[nodiscard]] std::string log_path() const;

  std::shared_ptr<File> log_;
};

}  // namespace rb
