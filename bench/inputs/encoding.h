#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace rb {

// `utf8` stands for any superset of ASCII.
enum class TextEncoding { binary, utf8, utf16_little, utf16_big };

inline constexpr std::size_t kTellingBytes = 1024;

// Judged from the first kTellingBytes.
TextEncoding text_encoding(std::string_view bytes);

// A byte order mark stays, and a broken pair of surrogates becomes U+FFFD.
std::string to_utf8(std::string bytes, TextEncoding encoding);

}  // namespace rb
