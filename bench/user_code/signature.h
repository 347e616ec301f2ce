#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/value.h"
#include "jit/kernel_device.h"

namespace rb {

// One parameter of a kernel, as its compiler sees it.
struct KernelParameter {
  enum class Kind { value, global_pointer, local_pointer };

  Kind kind = Kind::value;
  std::string type;  // of the value or of what is pointed to, by OpenCL's name where it has one
  std::string declaration;  // for messages
  std::string name{};       // may be empty
  bool is_const = false;    // of what is pointed to
};

struct Signature {
  std::string entry;
  std::vector<KernelParameter> parameters;
  std::uint64_t required_group_size = 0;  // 0 if any will do
  std::string warnings;                   // the compiler's log
  std::string options{};                  // that it needed, beyond the compiler's defaults

  [[nodiscard]] std::string text() const;     // "sum(float* x, int n)"
  [[nodiscard]] std::uint64_t lanes() const;  // of its widest vector
};

struct UserProgram {
  std::unique_ptr<Program> program;
  std::string symbol;  // of the entry, for Program::kernel()
  Signature signature;
  std::uint64_t local_bytes = 0;  // of the arrays that it declares
};

// These compile as the user's own program would. They throw BuildError with the log, and UsageError
// if `entry` is not a kernel, or is empty where there are several.
UserProgram build_user_opencl(Device& device, const std::string& source, const std::string& entry);
UserProgram build_user_cuda(Device& device, const std::string& source, const std::string& entry);

// Without the namespace and the template arguments that a CUDA kernel may have.
std::string bare_name(const std::string& entry);

// The kernel that --entry means among those of a file. Throws UsageError.
std::string choose_entry(const std::vector<std::string>& kernels, const std::string& entry);

// A built-in type of OpenCL C, such as "uint" or "float4".
struct BuiltInType {
  std::string scalar;
  std::uint64_t scalar_bytes;
  std::uint64_t lanes;

  [[nodiscard]] bool is_integer() const;
};
std::optional<BuiltInType> built_in_type(const std::string& name);

// OpenCL's name for one scalar of a type. A bf16 is its bits.
std::string scalar_name(Type type);

struct UserCuda {
  std::string machine_code;
  std::string symbol;
  Signature signature;
};

// A user's kernel, which need not be extern "C". This needs NVRTC, and nvcc for a file with host
// code, but no GPU. It throws as build_user_cuda() does.
UserCuda compile_user_cuda(const std::string& source, const std::string& entry, int architecture);

}  // namespace rb
