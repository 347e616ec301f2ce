#pragma once

#include <string>
#include <vector>

#include "cases/record.h"
#include "jit/launch_plan.h"

namespace rb {

class KernelStrategy;
class UserStrategy;

// The size whose parameters an exported program for whole arrays has.
inline constexpr std::uint64_t kLargeInput = 1 << 28;

// The parts of an exported program that depend on its strategy.
struct Launcher {
  std::string kernel;
  std::string host_operator;      // as C++; empty unless the host folds partials
  std::vector<std::string> body;  // the lines of reduce()
  bool has_local_argument = false;
  bool has_premises = false;   // its kernels suit only some numbers of slices
  bool needs_c11 = false;      // its fence is not in OpenCL C 1.2
  std::string options = "-w";  // for OpenCL's compiler
};

// `record` is a case of the strategy that ran.
Launcher launcher_of(const KernelStrategy& strategy, const Record& record,
                     const DeviceInfo& device);
Launcher launcher_of(const UserStrategy& strategy, const Record& record, const DeviceInfo& device);

// An exported program leaves one extent open: it takes any number of these. Each is a row of a
// matrix, a matrix of a stack, or an element of a whole array.
struct Slices {
  explicit Slices(const Problem& problem);

  std::uint64_t elements;
  std::string name;                  // "rows of 1000 elements"
  std::vector<std::string> extents;  // for a launch plan: "outputs = n / length"
};

// The operator as C++, for the host to fold partials with.
std::string host_operator(const Problem& problem);

// Pieces of a launcher's body.
std::string launch_line(Backend backend, const std::string& kernel, const std::string& groups,
                        const std::string& size, const std::string& shared,
                        const std::vector<std::string>& arguments);
std::string refusal_line(const std::string& condition, const std::string& why);
std::string literal_text(Value value);

// It finds includes among the files under kernels/, and passes over their directives.
inline Preprocessor embedded_preprocessor() {
  return {embedded_file, [](std::string_view) {}};
}

// Replaces each macro that only renames something, such as GLOBAL or local_id(), by what it means.
std::string without_aliases(const std::string& source);

// Leaves out the macros, types and functions that nothing uses, and the comments of what is gone.
std::string without_unused(const std::string& source);

}  // namespace rb
