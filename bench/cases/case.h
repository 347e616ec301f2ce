#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/problem.h"
#include "core/strategy.h"
#include "inputs/generator.h"
#include "inputs/text_layout.h"
#include "oracle/verdict.h"

namespace rb {

// Where the elements come from: files if there are any, otherwise a generator.
struct Data {
  Distribution generator = Distribution::uniform;
  std::uint64_t seed = 1;
  std::vector<std::string> files;
  std::vector<std::string> columns;  // none, one for every file, or one for each
  TextLayout layout;

  [[nodiscard]] std::string label() const;  // "uniform", "file:readings"
  [[nodiscard]] std::string column_of(std::size_t file) const;
  friend bool operator==(const Data&, const Data&) = default;
};

// What the cases of one group share: a device and an input.
struct Workload {
  std::string device;
  Op op = Op::sum;
  Type type = Type::f32;
  std::uint64_t n = 0;
  std::int64_t stride = 1;
  std::uint64_t offset = 0;
  Data data;
  bool cold = true;

  // As in BLAS, a stride below 1 leaves no elements.
  [[nodiscard]] Problem problem() const;
  friend bool operator==(const Workload&, const Workload&) = default;
};

// Throws DeviceError if there is none with that id.
const DeviceInfo& device_by_id(const std::vector<DeviceInfo>& devices, const std::string& id);

struct Case {
  std::string name;
  std::string strategy;
  bool peer = false;
  Params chosen;             // with --param
  Params preset;             // from a tuning file or a baseline; these rename nothing
  bool tuned = false;        // `preset` is from a tuning file
  bool budgeted = true;      // may be skipped for being too slow
  std::optional<Skip> skip;  // known before any device is opened

  [[nodiscard]] Params params() const { return joined(chosen, preset); }
};

struct CaseGroup {
  Workload workload;
  std::vector<Case> cases;
};

struct Settings {
  bool timed = true;
  int repetitions = 5;
  double min_time = 0.005;       // of one repetition
  std::uint64_t iterations = 0;  // in one repetition; 0 to go by min_time
  double budget = 0.25;
  double timeout = 60;
  double tolerance = kDefaultTolerance;
};

}  // namespace rb
