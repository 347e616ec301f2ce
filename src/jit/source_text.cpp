#include "jit/source_text.h"

#include <algorithm>
#include <cctype>
#include <span>

#include "core/text.h"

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

std::size_t word_length(std::string_view text) {
  const auto ends_word = [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; };
  return std::ranges::find_if(text, ends_word) - text.begin();
}

std::vector<std::string> tokens_of(std::string_view text) {
  std::vector<std::string> tokens;
  while (!(text = trim(text)).empty()) {
    tokens.emplace_back(text.substr(0, std::max<std::size_t>(word_length(text), 1)));
    text.remove_prefix(tokens.back().size());
  }
  return tokens;
}

std::string replace_identifiers(std::string_view text,
                                const std::function<std::string(const std::string&)>& replace) {
  std::string result;
  while (!text.empty()) {
    const std::size_t length = word_length(text);
    const std::string piece(text.substr(0, std::max<std::size_t>(length, 1)));
    const bool is_identifier = length > 0 && std::isdigit(static_cast<unsigned char>(text[0])) == 0;
    result += is_identifier ? replace(piece) : piece;
    text.remove_prefix(piece.size());
  }
  return result;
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

bool has_word_starting(const std::string& code, std::initializer_list<const char*> starts) {
  return std::ranges::any_of(tokens_of(code), [&](const std::string& word) {
    return std::ranges::any_of(starts, [&](const char* start) { return word.starts_with(start); });
  });
}

}  // namespace rb
