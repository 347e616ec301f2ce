#include "inputs/atomic_file.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <system_error>

#include "core/hash.h"
#include "core/names.h"

namespace rb {
namespace {

namespace fs = std::filesystem;

// Beside the file, because a rename cannot cross file systems. Ranks on two nodes may share that
// folder and a process id, but never the file's name.
fs::path draft_of(const fs::path& path) {
  return path.parent_path() /
         fmt::format(".reducebench-{}-{}.tmp", digest_of(path.filename().string()), getpid());
}

// Returns errno, or 0.
int write_whole(const fs::path& path, std::string_view text, std::string_view rest, bool is_draft) {
  if (is_draft) unlink(path.c_str());
  std::FILE* file = std::fopen(path.c_str(), is_draft ? "wxe" : "we");
  if (file == nullptr) return errno;
  const auto put = [file](std::string_view part) {
    return std::fwrite(part.data(), 1, part.size(), file) == part.size();
  };
  const bool written = put(text) && (rest.empty() || put(rest)) && std::fflush(file) == 0 &&
                       (!is_draft || fsync(fileno(file)) == 0);
  int error = written ? 0 : errno;
  if (std::fclose(file) != 0 && error == 0) error = errno;
  return error;
}

}  // namespace

AtomicFile::AtomicFile(const fs::path& path) : path_(path) {
  std::error_code fault;
  const fs::file_status status = fs::status(path, fault);
  replaceable_ = !fs::is_other(status);
  // Replace what a link leads to, and not the link.
  if (fs::is_regular_file(status)) path_ = fs::canonical(path);

  int error = 0;
  if (fs::is_directory(status) || !path.has_filename()) {
    error = EISDIR;
  } else if (fault && fault != std::errc::no_such_file_or_directory) {
    error = fault.value();
  } else if (fs::exists(status) && access(path_.c_str(), W_OK) != 0) {
    error = errno;
  } else if (replaceable_) {
    error = write_whole(draft_of(path_), "\n", "", true);
    unlink(draft_of(path_).c_str());
  }
  if (error != 0) {
    throw UsageError(fmt::format("cannot write {}: {}; name a file in a folder that can be written",
                                 path.string(), std::strerror(error)));
  }
}

void AtomicFile::replace(std::string_view text, std::string_view rest) const {
  const fs::path draft = replaceable_ ? draft_of(path_) : path_;
  int error = write_whole(draft, text, rest, replaceable_);
  if (replaceable_) {
    struct stat old {};
    if (error == 0 && stat(path_.c_str(), &old) == 0) chmod(draft.c_str(), old.st_mode);
    if (error == 0 && rename(draft.c_str(), path_.c_str()) != 0) error = errno;
    if (error != 0) unlink(draft.c_str());
  }
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot write " + path_.string());
  }
}

}  // namespace rb
