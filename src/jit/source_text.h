#pragma once

#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace rb {

// The length of the identifier or number with which `text` starts.
std::size_t word_length(std::string_view text);

// Words, and single characters other than blanks.
std::vector<std::string> tokens_of(std::string_view text);

// `text` with each identifier passed through `replace`.
std::string replace_identifiers(std::string_view text,
                                const std::function<std::string(const std::string&)>& replace);

// Source text with blanks where its comments and the insides of its strings were.
std::string code_of(const std::string& text);

// Whether `code` holds that identifier.
bool mentions(const std::string& code, const std::string& name);
bool has_word_starting(const std::string& code, std::initializer_list<const char*> starts);

}  // namespace rb
