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
struct Formal {
  enum class Kind { value, global_pointer, local_pointer };

  Kind kind = Kind::value;
  std::string type;  // of the value or of what is pointed to, by OpenCL's name where it has one
  std::string declaration;  // for messages
};

struct Signature {
  std::string entry;
  std::vector<Formal> formals;
  std::uint64_t required_group_size = 0;  // 0 if any will do
  std::string warnings;                   // the compiler's log
};

struct PlainProgram {
  std::unique_ptr<Program> program;
  std::string symbol;  // of the entry, for Program::kernel()
  Signature signature;
};

// What a KernelDevice adds in order to run kernels that were written with no thought of us.
class PlainDevice {
 public:
  virtual ~PlainDevice() = default;

  // Compiles each text once, as the user's own program would. Throws BuildError with the log, and
  // UsageError if `entry` is not a kernel, or is empty where there are several.
  virtual PlainProgram& compile_plain(const std::string& source, const std::string& entry) = 0;

  // Queues the writing of one value, at a multiple of its size.
  virtual void store(Buffer& buffer, std::uint64_t at, Value value) = 0;
};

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

}  // namespace rb
