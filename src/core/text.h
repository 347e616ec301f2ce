#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rb {

// None of these depends on the locale.
std::string lower(std::string_view text);
std::string upper(std::string_view text);
std::string_view trim(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
// The items of comma-separated lists, trimmed and in lower case.
std::vector<std::string> items_of(const std::vector<std::string>& lists);

// Keeps the order of first mention.
inline void add_once(std::vector<std::string>& items, const std::string& item) {
  if (std::ranges::count(items, item) == 0) items.push_back(item);
}

// The whole of `text` as a decimal number.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, number);
  if (parsed.ec != std::errc{} || parsed.ptr != end) return std::nullopt;
  return number;
}

// Control characters made visible, so that a user's text cannot steer a terminal or break a line.
std::string printable(std::string_view text);
// Letters, digits, dots, dashes and underscores, with an underscore for anything else.
std::string sanitised(std::string_view text);
// One word of a POSIX shell command.
std::string shell_quoted(std::string_view text);
// A string literal of C or C++ that holds printable(text).
std::string c_quoted(std::string_view text);

std::string format_count(std::uint64_t count);                                // "2^20", "1000"
std::string format_bytes(std::uint64_t bytes);                                // "1.5 GiB"
std::string format_seconds(double seconds);                                   // "12.3 us"
std::string format_params(const std::map<std::string, std::string>& params);  // "A=1 B=2"
std::string format_uuid(const std::array<std::uint8_t, 16>& bytes);

}  // namespace rb
