#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cases/kernel_file.h"

namespace rb {

// One way to call a user's kernel: all that its flags would say.
struct Convention {
  Op op = Op::sum;
  Type type = Type::f32;
  std::string arguments;
  Finish finish = Finish::host;
  Params launch;

  [[nodiscard]] KernelFile applied_to(KernelFile file) const {
    file.arguments = arguments;
    file.finish = finish;
    file.launch = launch;
    return file;
  }
  friend bool operator==(const Convention&, const Convention&) = default;
};

// The flags that the user gave. The rest are to be worked out.
struct GivenFlags {
  std::optional<Op> op;
  std::optional<Type> type;
  std::string arguments;
  std::optional<Finish> finish;
  Params params;
};

// Asks the worker how a kernel is to be called.
struct ConventionSearch {
  DeviceInfo device;
  KernelFile file;
  GivenFlags given;
  std::vector<int> crashed;  // the places of the conventions that brought a worker down
  bool gives_up = false;     // try no more
};

struct ConventionFound {
  std::optional<Convention> convention;  // empty if none fits the signature
  bool is_guess = false;                 // none gave right answers, and this is the likeliest
  bool is_default = false;               // it is what the flags mean when they are left out
  std::string mishap;                    // why there is none, or why a guess must not run
};

}  // namespace rb
