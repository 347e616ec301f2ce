#include "results/result_file.h"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <unistd.h>

#include <array>
#include <ctime>
#include <regex>
#include <system_error>

#include "core/text.h"

namespace rb {
namespace {

namespace fs = std::filesystem;

// Of the run's time, writing takes at most about one part in this many.
constexpr double kRunTimePerWriteTime = 50;

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return sanitised(name.data());
}

std::string with_suffix(const fs::path& path, const std::string& suffix) {
  return path.parent_path() / (path.stem().string() + suffix + path.extension().string());
}

// Creates `path` or, if that exists, the first of its numbered forms that does not.
std::string claim(const std::string& path) {
  for (int attempt = 1;; ++attempt) {
    std::string name = attempt == 1 ? path : with_suffix(path, fmt::format(".{}", attempt));
    const int file = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file >= 0) close(file);
    if (file >= 0 || errno != EEXIST) return name;
  }
}

}  // namespace

std::string result_path(const std::string& pattern, const std::optional<Rank>& rank) {
  std::string path = pattern.empty() ? "reducebench-{host}-{date}.json" : pattern;
  const auto has = [&](const char* field) { return path.find(field) != std::string::npos; };
  std::error_code ignored;
  if (rank && !has("{rank}") && !(has("{host}") && rank->local_count == 1) &&
      !fs::is_other(path, ignored)) {
    path = with_suffix(path, "-{rank}");
  }
  path =
      std::regex_replace(path, std::regex(R"(\{rank\})"), std::to_string(rank ? rank->global : 0));
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  path =
      std::regex_replace(path, std::regex(R"(\{date\})"), fmt::format("{:%Y%m%d-%H%M%S}", local));
  return std::regex_replace(path, std::regex(R"(\{host\})"), host_name());
}

bool is_dated(const std::string& pattern) {
  return pattern.empty() || pattern.find("{date}") != std::string::npos;
}

ResultFile::ResultFile(const std::string& path, bool must_be_new)
    : is_new_(must_be_new), path_(must_be_new ? claim(path) : path), file_(path_) {}

ResultFile::~ResultFile() {
  std::error_code ignored;
  if (is_new_ && fs::is_empty(path_, ignored)) fs::remove(path_, ignored);
}

void ResultFile::update(const ResultDocument& document) {
  if (!file_.is_replaceable() || since_write_.seconds() < kRunTimePerWriteTime * write_seconds_) {
    return;
  }
  const Stopwatch writing;
  try {
    save(document);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the disk may yet be freed
  }
  write_seconds_ = writing.seconds();
  since_write_ = {};
}

}  // namespace rb
