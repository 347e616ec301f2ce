#include "api/json_file.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "core/machine.h"
#include "core/names.h"
#include "core/text.h"

namespace rb {
namespace {

constexpr int kDeepestNesting = 64;
constexpr std::uintmax_t kLargestFile = std::uintmax_t{1} << 30;

// A parsed document takes up to about this many times its text.
constexpr std::uintmax_t kMemoryPerByte = 10;

// The parser's callback could tell this too, but makes parsing an array take quadratic time.
bool nests_too_deeply(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size() && depth <= kDeepestNesting; ++at) {
    const char c = text[at];
    if (c == '"') in_string = !in_string;
    if (in_string) {
      at += c == '\\' ? 1 : 0;
    } else {
      depth += c == '[' || c == '{' ? 1 : c == ']' || c == '}' ? -1 : 0;
    }
  }
  return depth > kDeepestNesting;
}

}  // namespace

nlohmann::json read_json_file(const std::string& path) {
  using nlohmann::json;
  std::error_code fault;
  const std::uintmax_t size = std::filesystem::file_size(path, fault);
  if (fault) throw UsageError("it cannot be read: " + fault.message());
  if (size > kLargestFile) throw UsageError("it is larger than 1 GiB");
  if (const auto free = available_memory(); size * kMemoryPerByte > free) {
    throw UsageError(fmt::format("reading it needs {} of memory, and {} are free",
                                 format_bytes(size * kMemoryPerByte), format_bytes(free)));
  }
  const auto text = read_file(path);
  if (!text) throw UsageError(fmt::format("it cannot be read: {}", std::strerror(errno)));
  if (text->starts_with("\x1f\x8b")) throw UsageError("it is compressed; gunzip it first");
  if (text->starts_with("\xff\xfe") || text->starts_with("\xfe\xff")) {
    throw UsageError("it is UTF-16; save it as UTF-8");
  }
  if (nests_too_deeply(*text)) {
    throw UsageError(fmt::format("it nests deeper than {} levels", kDeepestNesting));
  }
  try {
    return json::parse(*text);
  } catch (const json::parse_error& error) {
    throw UsageError(error.byte > text->size()
                         ? "it ends too soon to be whole JSON"
                         : fmt::format("it is not valid JSON at byte {}", error.byte));
  } catch (const json::out_of_range&) {
    throw UsageError("it holds a number that is out of range");
  }
}

}  // namespace rb
