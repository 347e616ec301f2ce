#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace rb {

struct SourceFile {
  std::string name;
  std::string text;
};

// Joins kernel files into one text. It follows #include "...", and decides every #if that it can,
// so that only the "//@" directives of live branches count and the text reads as what will run.
// Everything else is left for the device's compiler.
class Preprocessor {
 public:
  using Finder = std::function<std::optional<SourceFile>(const std::string& name)>;
  using DirectiveHandler = std::function<void(std::string_view directive)>;

  Preprocessor(Finder find, DirectiveHandler on_directive);

  // A constant from outside the files. The text defines it only if it mentions it.
  void define(const std::string& name, std::int64_t value, const std::string& meaning = "");
  void define_text(const std::string& name, const std::string& text);
  [[nodiscard]] bool is_defined(const std::string& name) const { return macros_.contains(name); }
  // As #if sees it: 0 for a name that nothing defines, empty for one that only a compiler knows.
  [[nodiscard]] std::optional<std::int64_t> value_of(const std::string& name) const;

  // Throws BuildError, with the file and line, for unbalanced conditionals or a bad directive.
  void include(const SourceFile& file);

  // With `line_markers`, a compiler's messages name the original file and line.
  [[nodiscard]] std::string text(bool line_markers) const;

 private:
  struct Line {
    std::size_t file;
    int number;
    std::string text;
  };
  enum class Conditional { searching, taken, done, left_to_compiler };

  // These return the text to keep in the line's place, if any.
  std::optional<std::string> handle(std::string_view line, const std::string& file);
  std::optional<std::string> branch(std::string_view line, const std::string& keyword,
                                    const std::string& argument);
  [[nodiscard]] std::optional<std::int64_t> condition(const std::string& keyword,
                                                      const std::string& argument) const;
  void track_macro(const std::string& keyword, const std::string& argument);
  void drop_last_comment();
  [[nodiscard]] bool any_open(Conditional state) const;
  [[nodiscard]] bool is_live() const;

  Finder find_;
  DirectiveHandler on_directive_;
  std::map<std::string, std::optional<std::int64_t>> macros_;
  std::set<std::string> uncertain_;  // defined or undefined in a branch left to the compiler
  std::map<std::string, std::pair<std::string, std::string>> constants_;  // text and meaning
  std::set<std::string> included_once_;
  std::vector<Conditional> open_;
  std::vector<std::string> files_;
  std::vector<Line> lines_;
  int depth_ = 0;
};

// A #line marker that names `file`, whatever characters it holds.
std::string line_marker(int number, std::string_view file);
std::string without_line_markers(const std::string& text);

}  // namespace rb
