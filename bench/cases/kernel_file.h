#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/device.h"
#include "core/problem.h"
#include "core/strategy.h"
#include "core/text.h"

namespace rb {

// What a kernel leaves in `out`: a partial for each work-group, the answer, or a partial for each
// work-item.
enum class Finish { host, direct, items };

inline constexpr std::array<std::string_view, 3> kFinishNames = {"host", "direct", "items"};

constexpr std::string_view name_of(Finish finish) {
  return kFinishNames.at(static_cast<std::size_t>(finish));
}

// A user's --kernel, as plain data that can cross a process boundary.
struct KernelFile {
  std::string name;  // as a strategy
  std::string path;
  Backend language = Backend::opencl;
  std::string text;       // with the headers beside it joined in
  std::string entry;      // --entry; may be empty
  std::string arguments;  // --args
  Finish finish = Finish::host;
  std::string flags;        // that select it, for a command; it starts with a blank
  Form form = Form::whole;  // or rows or columns, by --axis
  Params launch{};          // worked out, and used where --param gives no value
  bool is_guessed = false;  // no convention that was tried gave right answers

  [[nodiscard]] bool takes_matrix() const { return form != Form::whole; }
  // It writes answers, and no partials for the host to fold.
  [[nodiscard]] bool finishes() const { return finish == Finish::direct || takes_matrix(); }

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
