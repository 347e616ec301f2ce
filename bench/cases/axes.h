// The axes along which cases differ. One table gives each its flag, its part of a case's name, its
// field in a result file, and its way to the worker.
#pragma once

#include <span>
#include <string>

#include "cases/selection.h"

namespace rb {

struct Axis {
  const char* field;  // in a result file, and before the colon in a case's name
  const char* flag;
  const char* placeholder;  // for the help
  const char* help;
  bool is_input;  // it shapes the input, so `check`, which has inputs of its own, lacks the flag
  enum Kind { kText, kNumber, kShape } kind;  // in a result file
  Words Selection::*list;                     // where a flag that takes a list keeps it
  std::string (*get)(const Workload&);
  void (*set)(Workload&, const std::string&);  // throws UsageError
  bool is_optional = false;  // where it does not apply, its text is empty and its field null

  // In a case's name. The others are named only where they differ from their default.
  [[nodiscard]] bool has_fixed_place() const { return list != nullptr && !is_optional; }
};

std::span<const Axis> axes();

// Those of the axes without a fixed place that are away from their defaults, by field.
Params unusual_axes(const Workload& workload);

// Whether any flag but --device and --benchmark_filter chooses cases.
bool chooses_cases(const Selection& selection);

// `renaming` holds the parameters that were chosen away from their defaults.
std::string case_name(const Workload& workload, const std::string& strategy,
                      const Params& renaming);

}  // namespace rb
