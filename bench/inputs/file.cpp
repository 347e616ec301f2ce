#include "inputs/file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <map>
#include <utility>
#include <vector>

#include "core/machine.h"
#include "core/names.h"
#include "core/text.h"

namespace rb {
namespace {

std::string because(std::string_view what, std::string_view fix) {
  return fmt::format("{} ({}); {}", what, std::strerror(errno), fix);
}

std::string no_temporary_file() {
  return because("cannot write a temporary copy", "set TMPDIR to a folder with room");
}

}  // namespace

std::shared_ptr<File> File::open(const std::string& path, std::string_view flag) {
  static std::map<std::string, std::shared_ptr<File>> pipes;
  if (pipes.contains(path)) return pipes[path];
  auto file = std::make_shared<File>(::open(path.c_str(), O_RDONLY | O_CLOEXEC), path);
  struct stat status {};
  if (file->descriptor_ < 0 || fstat(file->descriptor_, &status) != 0) {
    file->refuse(because("cannot be opened", fmt::format("check the path given to {}", flag)));
  }
  if (S_ISREG(status.st_mode)) {
    file->size_ = status.st_size;
    return file;
  }
  if (!S_ISFIFO(status.st_mode)) {
    file->refuse(fmt::format("is a {}; give {} a file",
                             S_ISDIR(status.st_mode) ? "folder" : "device", flag));
  }
  auto copy = temporary(path);
  std::vector<std::byte> buffer(1 << 16);
  while (const auto count = TEMP_FAILURE_RETRY(::read(file->descriptor_, buffer.data(), 1 << 16))) {
    if (count < 0) file->refuse(because("cannot be read", "save the data to a file"));
    copy->append(std::span(buffer).first(count));
  }
  return pipes[path] = copy;
}

std::shared_ptr<File> File::temporary(const std::string& path) {
  std::string name = environment("TMPDIR").value_or("/tmp") + "/reducebench-XXXXXX";
  auto file = std::make_shared<File>(mkostemp(name.data(), O_CLOEXEC), path);
  if (file->descriptor_ < 0) file->refuse(no_temporary_file());
  unlink(name.c_str());
  return file;
}

File::File(int descriptor, std::string path) : descriptor_(descriptor), path_(std::move(path)) {}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

void File::read(std::uint64_t at, std::span<std::byte> out) const {
  while (!out.empty()) {
    const auto count =
        TEMP_FAILURE_RETRY(pread(descriptor_, out.data(), out.size(), static_cast<off_t>(at)));
    if (count < 0) refuse(because("cannot be read", "check the disk that holds it"));
    if (count == 0) refuse("became shorter while it was read; run again once it is complete");
    at += count;
    out = out.subspan(count);
  }
}

std::string File::text(std::uint64_t at, std::size_t count) const {
  std::string text(std::min(count, size_ - std::min(at, size_)), '\0');
  read(at, std::as_writable_bytes(std::span(text)));
  return text;
}

void File::append(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const auto count = TEMP_FAILURE_RETRY(write(descriptor_, bytes.data(), bytes.size()));
    if (count < 0) refuse(no_temporary_file());
    size_ += count;
    bytes = bytes.subspan(count);
  }
}

void File::refuse(std::string_view problem) const {
  throw UsageError(printable(fmt::format("{}: {}", path_, problem)));
}

void File::refuse_line(std::uint64_t line, std::string_view problem) const {
  refuse(fmt::format("line {}: {}", line, problem));
}

std::string excerpt(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 40);
  // Never in the middle of a UTF-8 character.
  while (length > 0 && length < text.size() && (text[length] & 0xc0) == 0x80) --length;
  return fmt::format("'{}{}'", text.substr(0, length), length < text.size() ? "..." : "");
}

}  // namespace rb
