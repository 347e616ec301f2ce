#pragma once

#include <string>
#include <vector>

#include "core/problem.h"
#include "user_code/signature.h"

namespace rb {

// One word of --args.
struct Argument {
  enum class Role {
    x,
    y,
    n,
    n32,
    rows,
    rows32,
    cols,
    cols32,
    offset,
    stride,
    out,
    out_index,
    scratch,
    literal
  };

  Role role;
  std::string word;
  Value literal;
};

class Arguments {
 public:
  using Role = Argument::Role;

  // Throws UsageError.
  explicit Arguments(const std::string& list);

  static std::string default_for(Op op, bool takes_matrix);

  [[nodiscard]] bool has(Role role) const;
  [[nodiscard]] bool has_extent() const { return has_rows() || has_columns(); }
  [[nodiscard]] bool has_32_bit_count() const;
  // Whether a kernel for that form is told enough to idle the work-items that it does not need.
  [[nodiscard]] bool has_count(Form form) const;
  // Those that are parameters of the kernel. In CUDA, scratch is dynamic shared memory instead.
  [[nodiscard]] std::vector<Argument> passed(Backend backend) const;

  // These throw UsageError unless the list can compute the operator, and fits the kernel.
  void require_suits(Op op, bool finishes) const;
  void require_match(const Signature& signature, const Problem& problem, Backend backend) const;

 private:
  [[nodiscard]] bool has_rows() const { return has(Role::rows) || has(Role::rows32); }
  [[nodiscard]] bool has_columns() const { return has(Role::cols) || has(Role::cols32); }

  std::string list_;
  std::vector<Argument> all_;
};

// The word of --args for what a kernel's work-items divide among them.
constexpr const char* count_name(Form form) {
  return form == Form::rows ? "rows" : form == Form::columns ? "cols" : "n";
}

// The bytes of a value, or of what a pointer points to; `otherwise` for a type of the user's own.
std::uint64_t bytes_of(const KernelParameter& parameter, std::uint64_t otherwise);

}  // namespace rb
