#pragma once

#include <string>
#include <vector>

#include "core/problem.h"
#include "user_code/signature.h"

namespace rb {

// One word of --args.
struct Argument {
  enum class Role { x, y, n, n32, offset, stride, out, out_index, scratch, literal };

  Role role;
  std::string word;
  Value literal;
};

class Arguments {
 public:
  using Role = Argument::Role;

  // Throws UsageError.
  explicit Arguments(const std::string& list);

  static std::string default_for(Op op);

  [[nodiscard]] bool has(Role role) const;
  [[nodiscard]] bool has_count() const { return has(Role::n) || has(Role::n32); }
  // Those that are parameters of the kernel. In CUDA, scratch is dynamic shared memory instead.
  [[nodiscard]] std::vector<Argument> passed(Backend backend) const;

  // These throw UsageError unless the list can compute the operator, and fits the kernel.
  void require_suits(Op op, bool direct) const;
  void require_match(const Signature& signature, const Problem& problem, Backend backend) const;

 private:
  std::string list_;
  std::vector<Argument> all_;
};

// The bytes of a value, or of what a pointer points to; `otherwise` for a type of the user's own.
std::uint64_t bytes_of(const KernelParameter& parameter, std::uint64_t otherwise);

}  // namespace rb
