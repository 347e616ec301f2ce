#include "data/encoding.h"

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace rb {
namespace {

void append_utf8(std::string& text, std::uint32_t code) {
  const int tails = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  text += static_cast<char>(tails == 0 ? code : 0xff80U >> tails | code >> (6 * tails));
  for (int tail = tails - 1; tail >= 0; --tail) {
    text += static_cast<char>(0x80 | (code >> (6 * tail) & 0x3f));
  }
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) -> std::uint32_t {
    if (at + 1 >= bytes.size()) return 0xfffd;
    return (bytes[at + (big_endian ? 0 : 1)] & 0xff) << 8 |
           (bytes[at + (big_endian ? 1 : 0)] & 0xff);
  };
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    std::uint32_t code = unit(at);
    if (code >> 10 == 0x36 && unit(at + 2) >> 10 == 0x37) {
      at += 2;
      code = 0x10000 + ((code & 0x3ff) << 10 | (unit(at) & 0x3ff));
    }
    append_utf8(text, code >> 11 == 0x1b ? 0xfffd : code);
  }
  return text;
}

}  // namespace

TextEncoding text_encoding(std::string_view bytes) {
  const auto start = bytes.substr(0, kTellingBytes);
  const auto is_text = [](std::string_view text) {
    return std::ranges::none_of(text, [](char c) { return (c & 0xff) < '\t'; });
  };
  const bool marked = start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff");
  if (!marked && is_text(start)) return TextEncoding::utf8;
  // Without a mark, UTF-16 shows by the zero in every other byte of its ASCII.
  const auto zeros = static_cast<std::size_t>(std::ranges::count(start, '\0'));
  if (!marked && zeros * 3 < start.size()) return TextEncoding::binary;
  const bool big_endian = start.starts_with('\0') || start.starts_with("\xfe\xff");
  if (!is_text(from_utf16(start, big_endian))) return TextEncoding::binary;
  return big_endian ? TextEncoding::utf16_big : TextEncoding::utf16_little;
}

std::string to_utf8(std::string bytes, TextEncoding encoding) {
  if (encoding == TextEncoding::utf8) return bytes;
  return from_utf16(bytes, encoding == TextEncoding::utf16_big);
}

}  // namespace rb
