#include "export/launcher.h"

#include <algorithm>
#include <map>
#include <regex>
#include <set>
#include <utility>
#include <vector>

#include "core/text.h"
#include "jit/source_text.h"

namespace rb {
namespace {

// By how much a line opens or closes brackets and conditionals.
int nesting_of(const std::string& code) {
  const std::string_view line = trim(code);
  if (line.starts_with("namespace ") || line.starts_with("#el")) return 0;
  if (line.starts_with("#if") || line.starts_with("#endif")) return line[1] == 'i' ? 1 : -1;
  const auto count = [&](char c) { return static_cast<int>(std::ranges::count(line, c)); };
  return count('{') + count('(') - count('}') - count(')');
}

struct Declaration {
  std::string text;  // with the comment above it
  std::string code;
  bool after_blank = false;
};

// A comment that no declaration follows is left out.
std::vector<Declaration> declarations_in(const std::string& source) {
  const auto lines = split(source, '\n');
  const auto codes = split(code_of(source), '\n');
  std::vector<Declaration> all;
  Declaration next;
  int depth = 0;
  for (std::size_t k = 0; k < lines.size(); ++k) {
    const std::string_view code = trim(codes[k]);
    if (trim(lines[k]).empty() && next.code.empty()) {
      next = {.after_blank = true};
      continue;
    }
    next.text += lines[k] + '\n';
    next.code += code.empty() ? "" : codes[k] + '\n';
    depth = std::max(0, depth + nesting_of(codes[k]));
    const bool ends = code.ends_with(';') || code.ends_with('}') || code.ends_with('{') ||
                      next.code.starts_with('#');
    if (depth == 0 && ends && !code.ends_with('\\')) all.push_back(std::exchange(next, {}));
  }
  return all;
}

// The name that would be used if the declaration were needed. Empty if it must stay in any case.
std::string name_of(const Declaration& declaration) {
  const auto tokens = tokens_of(declaration.code);
  const auto before = [&](const char* token) { return *(std::ranges::find(tokens, token) - 1); };
  if (mentions(declaration.code, "CL_TARGET_OPENCL_VERSION")) return "";  // a header reads it
  if (tokens[0] == "#") return tokens.size() > 2 && tokens[1] == "define" ? tokens[2] : "";
  if (tokens[0] == "using" && tokens.size() > 2 && tokens[2] == "=") return tokens[1];
  if (tokens[0] == "typedef") {
    const std::string& name = tokens[tokens.size() - 2];
    return word_length(name) > 0 ? name : "";
  }
  const std::set<std::string> starts_helper = {"FUNC", "template", "i64"};
  const bool is_helper = starts_helper.contains(tokens[0]) && mentions(declaration.code, "(");
  return is_helper ? before("(") : "";
}

bool is_unused_extension(const Declaration& declaration, const std::set<std::string>& used) {
  if (mentions(declaration.code, "cl_khr_fp64"))
    return !used.contains("f64") && !used.contains("double");
  return declaration.code.find("cl_khr_int64") != std::string::npos &&
         std::ranges::none_of(used,
                              [](const std::string& name) { return name.starts_with("atom_"); });
}

// An alias that means nothing takes the blank after it along, and backslashes are not aligned.
std::string expand(std::string_view line, const std::map<std::string, std::string>& meanings,
                   int depth = 0) {
  constexpr int kDeepest = 8;  // a macro may name itself
  const std::size_t comment = std::min(line.find("//"), line.size());
  std::string text;
  for (std::string_view rest = line.substr(0, comment); !rest.empty();) {
    std::string word(rest.substr(0, std::max<std::size_t>(word_length(rest), 1)));
    if (rest.substr(word.size()).starts_with("()") && meanings.contains(word + "()")) word += "()";
    rest.remove_prefix(word.size());
    const auto meaning = meanings.find(word);
    if (meaning != meanings.end() && depth < kDeepest)
      word = expand(meaning->second, meanings, depth + 1);
    if (word.empty() && rest.starts_with(' ')) rest.remove_prefix(1);
    text += word;
  }
  if (text.ends_with(" \\")) text.replace(text.find_last_not_of(" \\") + 1, text.size(), " \\");
  return text.append(line.substr(comment));
}

}  // namespace

std::string without_aliases(const std::string& source) {
  // Pasted names, and macros that only the compiler may define, cannot be followed.
  if (source.find("##") != std::string::npos) return source;
  const std::regex alias(
      R"(#define (\w+)(?: +([A-Za-z_]\w*))? *(?://.*)?|#define (\w+\(\)) +([\w.]+|\w+\([\w |]*\)))");
  std::map<std::string, std::string> meanings;
  std::vector<std::string> kept;
  int open_conditionals = 0;
  for (const std::string& line : split(source, '\n')) {
    if (line.starts_with("#if") || line.starts_with("#endif"))
      open_conditionals += nesting_of(line);
    std::smatch parts;
    if (open_conditionals == 0 && std::regex_match(line, parts, alias)) {
      meanings[parts[parts[1].matched ? 1 : 3]] = parts[parts[1].matched ? 2 : 4];
      while (!kept.empty() && kept.back().starts_with("//")) kept.pop_back();
      continue;
    }
    if (line.starts_with("#undef ") && meanings.erase(line.substr(7)) > 0) continue;
    kept.push_back(expand(line, meanings));
  }
  std::string text;
  for (const std::string& line : kept) text += line + '\n';
  return text;
}

std::string without_unused(const std::string& source) {
  if (source.find("##") != std::string::npos) return source;
  std::vector<Declaration> all = declarations_in(source);
  // A macro may use a name that is declared after it, so go on until nothing more is found.
  std::set<std::string> used = {""};
  for (std::size_t known = 0; std::exchange(known, used.size()) < used.size();) {
    for (const Declaration& declaration : all) {
      if (!used.contains(name_of(declaration)) || declaration.code.starts_with("#undef")) continue;
      for (auto& token : tokens_of(declaration.code)) used.insert(std::move(token));
    }
  }
  std::string text;
  bool after_blank = false;
  for (const Declaration& declaration : all) {
    after_blank = after_blank || declaration.after_blank;
    if (!used.contains(name_of(declaration)) || is_unused_extension(declaration, used)) continue;
    if (declaration.code.starts_with("#undef") &&
        !used.contains(tokens_of(declaration.code).back()))
      continue;
    text += (std::exchange(after_blank, false) && !text.empty() ? "\n" : "") + declaration.text;
  }
  return text;
}

}  // namespace rb
