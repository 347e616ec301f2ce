#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/strategy.h"
#include "jit/preprocessor.h"

namespace rb {

// A quantity for the problem at hand, and as a C expression for any n.
struct Formula {
  std::uint64_t value = 0;
  std::string text = "0";
};

struct Pass {
  std::string kernel;
  Formula groups;  // with none, the pass is left out
  Formula group_size;
};

// A strategy file, assembled for one problem on one device.
struct LaunchPlan {
  std::string source;
  std::vector<Parameter> parameters;
  Params params;  // as resolved
  Notes notes;
  std::optional<std::string> refusal;

  std::vector<std::pair<std::string, Formula>> variables;  // in order; later formulas use them
  std::vector<Pass> passes;
  Formula scratch_bytes;
  Formula state_bytes;
  std::optional<Formula> partials;  // accumulators for the host to fold; otherwise one answer
};

struct PlanOptions {
  bool line_markers = true;
  bool define_other_params = false;  // those that the file does not declare
};

// Joins dialect, element type, operator and `file`, and reads the file's directives:
//   //@ param NAME = default | candidates | description    a number, or one of the candidate words
//   //@ let NAME = expression                              lower case: may depend on n
//   //@ needs expression | reason                          otherwise the case is skipped
//   //@ pass kernel | groups | group size
//   //@ scratch bytes      //@ state bytes      //@ partials count      //@ note key | text
// Expressions may use n, stride and offset. The source is right for any n, though a constant may
// suit it to this one. Throws UsageError for a malformed parameter.
LaunchPlan plan_launch(const SourceFile& file, const Problem& problem, const DeviceInfo& device,
                       const Params& params, PlanOptions options = {});

// Defines TYPE_F32 and its like, of which ops/element.h expects one to be 1.
void define_type(Preprocessor& text, Type type);

// One of the files under kernels/.
SourceFile embedded_file(const std::string& name);

}  // namespace rb
