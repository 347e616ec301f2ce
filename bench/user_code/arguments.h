#pragma once

#include <string>
#include <vector>

#include "core/problem.h"
#include "core/strategy.h"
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
    workspace,
    copy,
    literal
  };

  Role role;
  std::string word;
  Value literal{};
  std::uint64_t divisor = 1;  // 4 in n/4, for a kernel that counts vectors
};

class Arguments {
 public:
  using Role = Argument::Role;

  // A literal such as i32:ITEMS takes its value from `launch`. Throws UsageError.
  explicit Arguments(const std::string& list, const Params& launch = {});

  static std::string default_for(Op op, bool takes_matrix);

  [[nodiscard]] const std::string& list() const { return list_; }
  [[nodiscard]] bool has(Role role) const;
  // With no output, the kernel leaves its results at the start of `copy`.
  [[nodiscard]] bool answers_in_place() const { return !has(Role::out) && !has(Role::out_index); }
  // What the number of elements must be a multiple of.
  [[nodiscard]] std::uint64_t divisor() const;
  [[nodiscard]] Op usual_op() const { return has(Role::y) ? Op::dot : Op::sum; }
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

// The list, with `scratch` added if CUDA code has an `extern __shared__` array, whose size the
// launch must give.
std::string with_dynamic_shared(const std::string& list, Backend language, const std::string& code);

// The list, with `copy` in place of `x`.
std::string with_copy(const std::string& list);

// The word of --args for what a kernel's work-items divide among them.
constexpr const char* count_name(Form form) {
  return form == Form::rows ? "rows" : form == Form::columns ? "cols" : "n";
}

// For each item or work-group, where local memory or the workspace holds a type of the user's own.
inline constexpr std::uint64_t kRoomyCell = 32;

// The bytes of a value, or of what a pointer points to; `otherwise` for a type of the user's own.
std::uint64_t bytes_of(const KernelParameter& parameter, std::uint64_t otherwise);

}  // namespace rb
