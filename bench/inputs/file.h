#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace rb {

// An open file that is read by position and never mapped. Failures are thrown as UsageError.
class File {
 public:
  // A pipe can be read only once, so it is copied to a temporary file that lasts with the process.
  // Errors tell the user to mend `flag`.
  static std::shared_ptr<File> open(const std::string& path, std::string_view flag = "--input");
  // An empty file with no name, gone when it is closed. Errors speak of it as `path`.
  static std::shared_ptr<File> temporary(const std::string& path);

  File(int descriptor, std::string path);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }
  void read(std::uint64_t at, std::span<std::byte> out) const;
  // Up to `count` bytes: fewer at the end of the file.
  [[nodiscard]] std::string text(std::uint64_t at, std::size_t count) const;
  void append(std::span<const std::byte> bytes);

  // Throws a UsageError that names this file.
  [[noreturn]] void refuse(std::string_view problem) const;
  [[noreturn]] void refuse_line(std::uint64_t line, std::string_view problem) const;

 private:
  int descriptor_;
  std::string path_;
  std::uint64_t size_ = 0;
};

using FilePtr = std::shared_ptr<const File>;

// The start of some text from a file, quoted for a message.
std::string excerpt(std::string_view text);

}  // namespace rb
