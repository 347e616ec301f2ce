#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cases/function.h"
#include "core/problem.h"
#include "core/strategy.h"
#include "inputs/generator.h"
#include "inputs/segments.h"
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

// The extents of an array in C order.
using Shape = std::vector<std::uint64_t>;

std::string shape_text(const Shape& shape);  // "4096x1024"
// Throws UsageError if the extents other than 0 make more than kMostElements.
std::uint64_t elements_in(const Shape& shape);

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
  Shape shape{};              // of the n elements; empty unless --shape or --axis was given
  std::optional<int> axis{};  // of the shape, from the front
  Segments segments{};
  std::uint64_t ddof = 0;  // 0 but for the variance family

  // With neither an axis nor segments. Its problem may be whole even otherwise, as one row is.
  [[nodiscard]] bool is_whole() const { return !axis && !segments.given(); }
  [[nodiscard]] std::string segments_label() const;  // "power_law", "file:cuts", or empty
  [[nodiscard]] Shape output_shape() const;          // empty for one number
  // As in BLAS, a stride below 1 leaves no elements.
  [[nodiscard]] Problem problem() const;
  [[nodiscard]] FunctionForm function_form() const {
    return {shape.empty() ? Shape{n} : shape, axis, segments.given(), ddof};
  }
  // A whole array, or two or more outputs along an axis, each of two or more elements.
  [[nodiscard]] bool can_be_exported() const;
  // What any strategy must read and write.
  [[nodiscard]] std::uint64_t bytes() const;
  // What is left without the size, the shape, the axis and the segments.
  [[nodiscard]] Workload without_geometry() const;
  friend bool operator==(const Workload&, const Workload&) = default;
};

// Throws DeviceError if there is none with that id.
const DeviceInfo& device_by_id(const std::vector<DeviceInfo>& devices, const std::string& id);

// The 1 of cuda:1; 0 for the host.
std::size_t ordinal_of(const DeviceInfo& device);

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
  std::string save{};   // a .npy file for the outputs of the only case
  bool batches = true;  // measure `batch_invariant`
};

}  // namespace rb
