#include "jit/preprocessor.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "core/names.h"
#include "core/text.h"
#include "jit/expression.h"
#include "jit/source_text.h"

namespace rb {
namespace {

constexpr int kDeepestInclude = 32;

bool belongs_to_compiler(const std::string& name) {
  return name.starts_with('_') || name.starts_with("cl_") || name.starts_with("CL_") ||
         name.starts_with("FP_") || name == "defined";
}

// The first word of `text`, which ends at a blank or a bracket, and what follows it.
std::pair<std::string, std::string> first_word(std::string_view text) {
  const auto end = std::min(text.find_first_of(" \t("), text.size());
  return {std::string(text.substr(0, end)), std::string(text.substr(end))};
}

std::optional<std::int64_t> value_in(const std::optional<Formula>& formula) {
  return formula ? std::optional(formula->value) : std::nullopt;
}

// The reverse of line_marker().
std::optional<std::pair<int, std::string>> read_line_marker(std::string_view line) {
  const auto quote = line.find('"');
  if (!line.starts_with("#line ") || quote == std::string_view::npos) return std::nullopt;
  const auto number = parse_number<int>(trim(line.substr(6, quote - 6)));
  if (!number) return std::nullopt;
  std::string file;
  for (auto at = quote + 1; at + 1 < line.size() && line[at] != '"'; ++at) {
    file += line[line[at] == '\\' ? ++at : at];
  }
  return std::pair(*number, file);
}

}  // namespace

Preprocessor::Preprocessor(Finder find, DirectiveHandler on_directive)
    : find_(std::move(find)), on_directive_(std::move(on_directive)) {}

void Preprocessor::define(const std::string& name, std::int64_t value, const std::string& meaning) {
  macros_[name] = value;
  constants_[name] = {std::to_string(value), meaning};
}

void Preprocessor::define_text(const std::string& name, const std::string& text) {
  macros_[name] = parse_number<std::int64_t>(text);
  constants_[name] = {text, ""};
}

std::optional<std::int64_t> Preprocessor::value_of(const std::string& name) const {
  if (belongs_to_compiler(name) || uncertain_.contains(name)) return std::nullopt;
  const auto macro = macros_.find(name);
  return macro == macros_.end() ? 0 : macro->second;
}

void Preprocessor::include(const SourceFile& file) {
  if (included_once_.contains(file.name)) return;
  if (++depth_ > kDeepestInclude) throw BuildError(file.name + " includes itself");
  std::size_t index = files_.size();
  files_.push_back(file.name);
  const std::size_t open_before = open_.size();
  int number = 0;
  for (const auto& line : split(file.text, '\n')) {
    ++number;
    if (const auto marker = read_line_marker(line)) {
      number = marker->first - 1;
      index = files_.size();
      files_.push_back(marker->second);
      continue;
    }
    try {
      if (auto kept = handle(line, file.name)) lines_.push_back({index, number, std::move(*kept)});
    } catch (const std::invalid_argument& fault) {
      throw BuildError(fmt::format("{}:{}: {}", files_[index], number, fault.what()));
    }
  }
  if (open_.size() != open_before) throw BuildError(file.name + ": an #if has no #endif");
  --depth_;
}

std::optional<std::string> Preprocessor::handle(std::string_view line, const std::string& file) {
  const std::string_view content = trim(line);
  if (content.starts_with("//@")) {
    if (!is_live()) return std::nullopt;
    on_directive_(trim(content.substr(3)));
    // The comment above a pass is its kernel's.
    if (!content.starts_with("//@ pass")) drop_last_comment();
    return std::nullopt;
  }
  if (content.starts_with('#')) {
    const auto [keyword, rest] = first_word(trim(content.substr(1, content.find("//") - 1)));
    const std::string argument(trim(rest));
    if (keyword.starts_with("if") || keyword.starts_with("el") || keyword == "endif") {
      return branch(line, keyword, argument);
    }
    if (!is_live()) return std::nullopt;
    if (keyword == "pragma" && argument == "once") {
      included_once_.insert(file);
      return std::nullopt;
    }
    if (keyword == "include" && argument.size() > 2 && argument.front() == '"') {
      if (const auto found = find_(argument.substr(1, argument.size() - 2))) {
        drop_last_comment();
        include(*found);
        return std::nullopt;
      }
    }
    if (keyword == "define" || keyword == "undef") track_macro(keyword, argument);
  }
  return is_live() ? std::optional(std::string(line)) : std::nullopt;
}

std::optional<std::string> Preprocessor::branch(std::string_view line, const std::string& keyword,
                                                const std::string& argument) {
  const bool opens = keyword.starts_with("if");
  if (opens) open_.push_back(is_live() ? Conditional::searching : Conditional::done);
  if (open_.empty()) throw std::invalid_argument("#" + keyword + " without #if");

  Conditional& state = open_.back();
  std::optional<std::string> kept;
  if (state == Conditional::left_to_compiler) {
    kept = line;
  } else if (state == Conditional::taken) {
    state = Conditional::done;
  } else if (state == Conditional::searching && keyword != "endif") {
    const auto value = condition(keyword, argument);
    if (!value) {
      state = Conditional::left_to_compiler;
      kept = opens ? std::string(line) : "#if " + argument;
    } else if (*value != 0) {
      state = Conditional::taken;
    }
  }
  if (keyword == "endif") open_.pop_back();
  return kept;
}

std::optional<std::int64_t> Preprocessor::condition(const std::string& keyword,
                                                    const std::string& argument) const {
  if (keyword == "else") return 1;
  if (keyword == "ifdef" || keyword == "ifndef") {
    if (belongs_to_compiler(argument) || uncertain_.contains(argument)) return std::nullopt;
    return is_defined(argument) == (keyword == "ifdef");
  }
  return value_in(evaluate(argument, [this](const std::string& name) { return value_of(name); }));
}

void Preprocessor::track_macro(const std::string& keyword, const std::string& argument) {
  const auto [name, body] = first_word(argument);
  if (any_open(Conditional::left_to_compiler)) uncertain_.insert(name);
  if (keyword == "undef") {
    macros_.erase(name);
    return;
  }
  // An unknown name in a macro's body may be anything, such as a type.
  macros_[name] = value_in(evaluate(body, [this](const std::string& used) {
    return is_defined(used) ? value_of(used) : std::nullopt;
  }));
}

void Preprocessor::drop_last_comment() {
  while (!lines_.empty() && trim(lines_.back().text).starts_with("//")) lines_.pop_back();
}

bool Preprocessor::any_open(Conditional state) const {
  return std::ranges::find(open_, state) != open_.end();
}

bool Preprocessor::is_live() const {
  return !any_open(Conditional::searching) && !any_open(Conditional::done);
}

std::string Preprocessor::text(bool line_markers) const {
  std::string body;
  const Line* previous = nullptr;
  for (const Line& line : lines_) {
    const bool follows =
        previous != nullptr && previous->file == line.file && previous->number + 1 == line.number;
    if (line_markers && !follows) body += line_marker(line.number, files_[line.file]);
    const bool repeats_blank = line.text.empty() && body.ends_with("\n\n");
    if (line_markers || !repeats_blank) body += line.text + '\n';
    previous = &line;
  }

  std::set<std::string> mentioned;
  replace_identifiers(body, [&](const std::string& name) {
    if (constants_.contains(name)) mentioned.insert(name);
    return std::string();
  });
  std::string prelude;
  for (const auto& name : mentioned) {
    const auto& [value, meaning] = constants_.at(name);
    prelude +=
        fmt::format("#define {} {}{}\n", name, value, meaning.empty() ? "" : "  // " + meaning);
  }
  return prelude + '\n' + body;
}

std::string without_line_markers(const std::string& text) {
  std::string kept;
  for (const auto& line : split(text, '\n')) {
    if (!read_line_marker(line)) kept += line + '\n';
  }
  return kept;
}

std::string line_marker(int number, std::string_view file) {
  return fmt::format("#line {} {}\n", number, c_quoted(file));
}

}  // namespace rb
