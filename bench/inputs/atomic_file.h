#pragma once

#include <filesystem>
#include <string_view>

namespace rb {

// A file that is replaced whole, so that a reader or a crash never sees half of it.
class AtomicFile {
 public:
  // Throws UsageError if it cannot be written, and leaves an existing file as it is.
  explicit AtomicFile(const std::filesystem::path& path);

  // With `text` and then `rest`. Throws std::system_error, and then leaves the file as it was.
  void replace(std::string_view text, std::string_view rest = "") const;

  // False for a pipe or a terminal, which can only be appended to.
  [[nodiscard]] bool is_replaceable() const { return replaceable_; }

 private:
  std::filesystem::path path_;
  bool replaceable_;
};

}  // namespace rb
