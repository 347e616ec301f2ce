#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "core/device.h"
#include "core/problem.h"
#include "core/text.h"

namespace rb {

// A user's --kernel, as plain data that can cross a process boundary.
struct KernelFile {
  std::string name;  // as a strategy
  std::string path;
  Backend language = Backend::opencl;
  std::string text;         // with the headers beside it joined in
  std::string entry;        // --entry; may be empty
  std::string arguments;    // --args
  bool direct = false;      // --finish
  std::string flags;        // those that were given, for a command; it starts with a blank
  Form form = Form::whole;  // or rows or columns, by --axis

  [[nodiscard]] bool takes_matrix() const { return form != Form::whole; }
  // It writes answers, and no partials for the host to fold.
  [[nodiscard]] bool finishes() const { return direct || takes_matrix(); }

  // Written as one of our strategies, for every operator and type.
  [[nodiscard]] bool is_generic() const {
    return std::ranges::any_of(split(text, '\n'), [](const std::string& line) {
      return trim(line).starts_with("//@ pass") || trim(line) == R"(#include "lib/reduction.h")" ||
             trim(line) == R"(#include "lib/outputs.h")";
    });
  }
  [[nodiscard]] bool runs_on(Backend backend) const {
    return backend == language || (backend == Backend::cuda && is_generic());
  }
};

using KernelFiles = std::vector<KernelFile>;

}  // namespace rb
