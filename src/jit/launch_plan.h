#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/strategy.h"
#include "jit/expression.h"
#include "jit/preprocessor.h"

namespace rb {

// A multiple of the bytes that any kernel reads with one load.
inline constexpr std::uint64_t kWidestLoad = 256;
// No less than the size of the operator's accumulator, for any type.
constexpr std::size_t most_accumulator_bytes(Op op) {
  return info(op).family == Family::variance ? 48 : 32;
}

struct Pass {
  std::string kernel;
  Formula groups;  // with none, the pass is left out
  Formula group_size;
  Formula condition = 1;

  [[nodiscard]] bool runs() const { return groups.value != 0 && condition.value != 0; }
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
  bool aligned = false;  // x and y are contiguous, and start at multiples of kWidestLoad
  bool define_other_params = false;  // those that the file does not declare
};

// Joins dialect, element type, operator and `file`, and obeys the file's "//@" directives, which
// docs/architecture.md lists. The source is right for any n, though a constant may suit it to this
// one. Throws UsageError for a malformed parameter.
LaunchPlan plan_launch(const SourceFile& file, const Problem& problem, const DeviceInfo& device,
                       const Params& params, PlanOptions options = {});

// Defines what ops/ expects: TYPE_F32 and its like, IS_WIDENED, and the operator's family.
void define_problem(Preprocessor& text, const Problem& problem);

// One of the files under kernels/.
SourceFile embedded_file(const std::string& name);

using Files = std::map<std::string, std::string_view>;

// The text of the files under kernels/, by relative path.
const Files& embedded_files();

}  // namespace rb
