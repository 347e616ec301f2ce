#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cases/record.h"
#include "catalogue/catalogue.h"

namespace rb {

inline constexpr int kSchemaVersion = 1;

struct RunContext {
  std::string command;  // "run", "reduce" or "check"
  std::vector<std::string> arguments;
  std::map<std::string, std::string> labels;
  std::optional<int> rank;
  Settings settings;
  bool budgeted = true;
};

// A result as JSON text: docs/result-format.md. Each record is turned to text once, when added.
class ResultDocument {
 public:
  ResultDocument(RunContext context, std::vector<DeviceInfo> devices, const Catalogue& catalogue);

  void add(const Record& record);
  void add(const CheckRecord& check);

  [[nodiscard]] std::string text() const;

  std::map<std::string, Calibration> calibrations;  // by device id
  std::vector<std::string> warnings;
  bool complete = false;

 private:
  RunContext context_;
  std::vector<DeviceInfo> devices_;
  const Catalogue& catalogue_;
  std::string machine_;
  std::map<std::string, std::vector<double>> ceilings_seen_;
  std::map<std::string, Notes> python_libraries_;  // by device, their versions
  std::size_t families_ = 0;
  std::vector<std::string> benchmarks_, cases_, checks_;
};

}  // namespace rb
