#include "jit/kernel_file.h"

#include <algorithm>
#include <span>

#include "core/text.h"
#include "jit/expression.h"

namespace rb {
namespace {

// The length of the comment or the literal with which `text` starts; 0 if it is code.
std::size_t length_of_non_code(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  if (!text.starts_with('"') && !text.starts_with('\'')) return 0;
  for (std::size_t at = 1; at < text.size() && text[at] != '\n'; ++at) {
    if (text[at] == text[0]) return at + 1;
    if (text[at] == '\\') ++at;
  }
  return 0;
}

}  // namespace

bool KernelFile::is_generic() const {
  return std::ranges::any_of(split(text, '\n'), [](const std::string& line) {
    return trim(line).starts_with("//@ pass") || trim(line) == R"(#include "lib/reduction.h")";
  });
}

bool KernelFile::runs_on(Backend backend) const {
  return backend == language || (backend == Backend::cuda && is_generic());
}

std::string code_of(const std::string& text) {
  std::string code = text;
  for (std::size_t at = 0; at < code.size();) {
    const std::size_t length = length_of_non_code(std::string_view(text).substr(at));
    std::ranges::replace_if(
        std::span(code).subspan(at, length), [](char c) { return c != '\n'; }, ' ');
    at += std::max<std::size_t>(length, 1);
  }
  return code;
}

bool mentions(const std::string& code, const std::string& name) {
  return std::ranges::count(tokens_of(code), name) > 0;
}

std::optional<OwnDefinition> own_definition(const std::string& code, const std::string& name) {
  bool tested = false;
  for (const auto& line : split(code, '\n')) {
    const auto tokens = tokens_of(line);
    const auto found = std::ranges::find(tokens, name);
    if (found == tokens.end()) continue;
    const bool is_directive = tokens.size() > 2 && tokens[0] == "#";
    if (is_directive && tokens[1].starts_with("if")) {
      tested = tested || tokens[1] != "if" || mentions(line, "defined");
    }
    auto value = found + 1;
    if (!is_directive || tokens[1] != "define" || tokens[2] != name) {
      // A constant: NAME = value, but not NAME == value.
      if (tokens.end() - value < 2 || value[0] != "=" || value[1] == "=") continue;
      ++value;
    }
    std::string text;
    for (; value != tokens.end() && *value != ";"; ++value) text += *value;
    const auto number = evaluate(text, [](const std::string&) { return std::nullopt; });
    return OwnDefinition{number ? std::to_string(*number) : text, tested};
  }
  return std::nullopt;
}

}  // namespace rb
