#include "inputs/encoding.h"

#include <iconv.h>

#include <algorithm>
#include <memory>

namespace rb {
namespace {

// What is not UTF-16 becomes U+FFFD.
std::string from_utf16(std::string_view bytes, bool big_endian) {
  const std::unique_ptr<void, int (*)(iconv_t)> converter(
      iconv_open("UTF-8", big_endian ? "UTF-16BE" : "UTF-16LE"), iconv_close);
  std::string text(bytes.size() / 2 * 3 + 3, '\0');
  char* from = const_cast<char*>(bytes.data());
  char* to = text.data();
  for (std::size_t left = bytes.size(), room = text.size();
       iconv(converter.get(), &from, &left, &to, &room), left > 0;) {
    to = std::copy_n("\ufffd", 3, to);
    from += std::min<std::size_t>(left, 2);
    left -= std::min<std::size_t>(left, 2);
  }
  text.resize(to - text.data());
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
