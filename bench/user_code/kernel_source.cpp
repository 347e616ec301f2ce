#include "user_code/kernel_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <optional>
#include <utility>
#include <vector>

#include "core/hash.h"
#include "core/machine.h"
#include "core/names.h"
#include "core/text.h"
#include "inputs/encoding.h"
#include "jit/preprocessor.h"
#include "jit/source_text.h"

namespace rb {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kLargestSource = 4 << 20;

// As an editor on any system saves it, with plain line ends.
std::string read_source(const fs::path& path) {
  std::error_code fault;
  const std::uintmax_t size = fs::file_size(path, fault);
  if (fault) refuse_kernel(path, fault.message() + "; name a .cl or .cu file");
  if (size > kLargestSource)
    refuse_kernel(path, "it is over 4 MiB; keep the kernel in a file of its own");
  auto text = read_file(path);
  if (!text) refuse_kernel(path, std::strerror(errno));
  const TextEncoding encoding = text_encoding(*text);
  if (encoding != TextEncoding::binary) text = to_utf8(*text, encoding);
  if (text->find('\0') != std::string::npos)
    refuse_kernel(path, "it is not text; name a source file");
  if (text->starts_with("\ufeff")) text->erase(0, 3);
  if (text->ends_with('\x1a')) text->pop_back();
  std::string plain;
  for (std::size_t at = 0; at < text->size(); ++at) {
    if (text->compare(at, 2, "\r\n") != 0) plain += (*text)[at] == '\r' ? '\n' : (*text)[at];
  }
  return plain;
}

// The file that an #include names, if it lies in `folder`.
std::optional<fs::path> header_beside(const fs::path& folder, const std::string& line) {
  const auto open = line.find_first_of("\"<");
  const auto close = open == std::string::npos ? open : line.find_first_of("\">", open + 1);
  if (close == std::string::npos) return std::nullopt;
  const fs::path header = (folder / line.substr(open + 1, close - open - 1)).lexically_normal();
  std::error_code ignored;
  return fs::is_regular_file(header, ignored) ? std::optional(header) : std::nullopt;
}

class Joiner {
 public:
  std::string join(const fs::path& path) && {
    add(path);
    return std::move(joined_);
  }

 private:
  void add(const fs::path& path) {
    const fs::path identity = fs::weakly_canonical(path);
    if (std::ranges::count(open_, identity) > 0) return;
    const std::string text = read_source(path);
    open_.push_back(identity);
    const auto lines = split(text, '\n');
    const auto code = split(code_of(text), '\n');
    joined_ += line_marker(1, path.string());
    bool renumbered = false;
    bool once = false;
    for (std::size_t k = 0; k < lines.size(); ++k) {
      std::string directive = code[k];
      std::erase_if(directive, [](char c) { return c == ' ' || c == '\t'; });
      const auto header = directive.starts_with("#include")
                              ? header_beside(path.parent_path(), lines[k])
                              : std::nullopt;
      const bool opens_guard = directive == "#pragmaonce" && !std::exchange(once, true);
      if (header) {
        add(*header);
      } else if (opens_guard) {
        joined_ += fmt::format("#ifndef ONCE_{0}\n#define ONCE_{0}\n", digest_of(text));
      } else {
        joined_ += lines[k] + '\n';
      }
      // A marker counts only in a branch that is taken, so each later branch gets one too.
      renumbered = renumbered || header || opens_guard;
      const bool ends_branch = directive.starts_with("#el") || directive.starts_with("#endif");
      if (header || opens_guard || (renumbered && ends_branch && !lines[k].ends_with('\\'))) {
        joined_ += line_marker(static_cast<int>(k) + 2, path.string());
      }
    }
    if (once) joined_ += "#endif\n";
    if (joined_.size() > kLargestSource) refuse_kernel(path, "with its headers it is over 4 MiB");
    open_.pop_back();
  }

  std::string joined_;
  std::vector<fs::path> open_;
};

}  // namespace

std::string read_kernel_source(const fs::path& path) { return Joiner().join(path); }

void refuse_kernel(const fs::path& path, const std::string& problem) {
  throw UsageError(fmt::format("--kernel {}: {}", path.string(), problem));
}

}  // namespace rb
