#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "cases/selection.h"
#include "core/names.h"
#include "core/text.h"

namespace rb {

// The flags under one heading of a command's help. A later value replaces an earlier one, except
// with each() and list().
class FlagGroup {
 public:
  using Handler = std::function<void(const std::string&)>;

  FlagGroup(CLI::App& command, std::string heading)
      : command_(command), heading_(std::move(heading)) {}

  void value(const std::string& name, const char* kind, const Handler& handle, const char* help) {
    command_.add_option_function<std::string>(name, handle, help)
        ->type_name(kind)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast)
        ->group(heading_);
  }

  void text(const std::string& name, const char* kind, std::string& into, const char* help) {
    const auto handle = [&into](const std::string& given) { into = given; };
    value(name, kind, handle, help);
  }

  template <class Into, class Number>
  void number(const std::string& name, const char* kind, Into& into, Number least, Number most,
              const char* help) {
    const auto handle = [&into, name, least, most](const std::string& given) {
      into = number_from(name, given, least, most);
    };
    value(name, kind, handle, help);
  }

  // Sets `into` to whether the value is the second of the two.
  template <class Into>
  void either(const std::string& name, const char* first, const char* second, Into& into,
              const char* help) {
    const auto handle = [&into, name, first, second](const std::string& given) {
      into = lower(given) == second;
      if (lower(given) == first || lower(given) == second) return;
      throw UsageError(fmt::format("unknown {} '{}': choose {} or {}", name, given, first, second));
    };
    value(name, fmt::format("{}|{}", first, second).c_str(), handle, help);
  }

  void each(const std::string& name, const char* kind, const Handler& handle, const char* help) {
    command_.add_option(name)
        ->description(help)
        ->each(handle)
        ->type_name(kind)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->group(heading_);
  }

  void list(const std::string& name, const char* kind, std::vector<std::string>& into,
            const char* help) {
    const auto handle = [&into](const std::string& given) { into.push_back(given); };
    each(name, kind, handle, help);
  }

  void toggle(const std::string& name, bool& into, const char* help) {
    command_.add_flag(name, into, std::string(help))->group(heading_);
  }

 private:
  CLI::App& command_;
  std::string heading_;
};

}  // namespace rb
