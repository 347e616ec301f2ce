#include "suite/results/json_file.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/machine.h"

namespace rb {
namespace {

constexpr int kDeepestNesting = 64;
constexpr std::uintmax_t kLargestFile = std::uintmax_t{1} << 30;

}  // namespace

nlohmann::json read_json_file(const std::string& path) {
  using nlohmann::json;
  std::error_code fault;
  const std::uintmax_t size = std::filesystem::file_size(path, fault);
  if (fault) throw UsageError("it cannot be read: " + fault.message());
  if (size > kLargestFile) throw UsageError("it is larger than 1 GiB");
  const auto text = read_file(path);
  if (!text) throw UsageError(fmt::format("it cannot be read: {}", std::strerror(errno)));
  if (text->starts_with("\x1f\x8b")) throw UsageError("it is compressed; gunzip it first");
  if (text->starts_with("\xff\xfe") || text->starts_with("\xfe\xff")) {
    throw UsageError("it is UTF-16; save it as UTF-8");
  }
  try {
    return json::parse(*text, [](int depth, json::parse_event_t, json&) {
      if (depth > kDeepestNesting) {
        throw UsageError(fmt::format("it nests deeper than {} levels", kDeepestNesting));
      }
      return true;
    });
  } catch (const json::parse_error& error) {
    throw UsageError(error.byte > text->size()
                         ? "it ends too soon to be whole JSON"
                         : fmt::format("it is not valid JSON at byte {}", error.byte));
  } catch (const json::out_of_range&) {
    throw UsageError("it holds a number that is out of range");
  }
}

}  // namespace rb
