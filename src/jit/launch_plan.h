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
inline std::uint64_t alignment_for(const Problem& problem) { return problem.is_whole() ? 256 : 16; }
inline constexpr std::size_t kMostGiven = 16;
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

// What must hold of another problem for the same source to serve it, as the directives tell.
struct Premise {
  std::string condition;
  std::size_t after;  // this many of the plan's variables
};

// A strategy file, assembled for one problem on one device.
struct LaunchPlan {
  std::string source;
  std::vector<Parameter> parameters;
  Params params;  // as resolved
  Notes notes;
  std::optional<std::string> refusal;

  std::vector<std::pair<std::string, Formula>> variables;  // in order; later formulas use them
  // For several outputs: the values that each kernel takes, as an Index, after its usual arguments
  // and after the offsets of segments.
  std::vector<std::pair<std::string, Formula>> given;
  std::vector<Premise> premises;
  std::vector<Pass> passes;
  Formula scratch_bytes;
  Formula state_bytes;
  std::optional<Formula> partials;  // accumulators for the host to fold; otherwise one answer
};

struct PlanOptions {
  bool line_markers = true;
  bool aligned = false;  // x and y are contiguous, and start at multiples of alignment_for()
  bool define_other_params = false;  // those that the file does not declare
  std::vector<std::string> lets{};   // obeyed before the file, as in "outputs = n / 1000"
};

// Joins dialect, element type, operator and `file`, and obeys the file's "//@" directives, which
// docs/architecture.md lists. The source is right for any n, though a constant may suit it to this
// one. Throws UsageError for a malformed parameter.
LaunchPlan plan_launch(const SourceFile& file, const Problem& problem, const DeviceInfo& device,
                       const Params& params, const PlanOptions& options = {});

// Defines what ops/ expects: TYPE_F32 and its like, IS_WIDENED, and the operator's family.
void define_problem(Preprocessor& text, const Problem& problem);

// The file in kernels/strategies that has this name and serves the problem's outputs, if there is
// one. A whole array counts as one row, or as strided.
std::optional<SourceFile> file_for_outputs(const std::string& name, const Problem& problem);

// One of the files under kernels/.
SourceFile embedded_file(const std::string& name);

using Files = std::map<std::string, std::string_view>;

// The text of the files under kernels/, by relative path.
const Files& embedded_files();

}  // namespace rb
