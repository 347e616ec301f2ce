#include "suite/own/kernel_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>

#include "core/error.h"
#include "core/machine.h"
#include "core/text.h"
#include "data/digest.h"
#include "jit/plain_arguments.h"
#include "jit/preprocessor.h"
#include "suite/catalogue.h"

namespace rb {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kLargestSource = 4 << 20;

[[noreturn]] void refuse(const fs::path& path, const std::string& problem) {
  throw UsageError(fmt::format("--kernel {}: {}", path.string(), problem));
}

// Only comments and strings hold anything but ASCII, so the rest need not be decoded.
std::string from_utf16(const std::string& bytes, bool big_endian) {
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    const unsigned code = (bytes[at + (big_endian ? 0 : 1)] & 0xffU) << 8 |
                          (bytes[at + (big_endian ? 1 : 0)] & 0xffU);
    if (code != 0xfeff) text += code < 0x80 ? static_cast<char>(code) : ' ';
  }
  return text;
}

// As an editor on any system saves it, with plain line ends.
std::string read_source(const fs::path& path) {
  std::error_code fault;
  const std::uintmax_t size = fs::file_size(path, fault);
  if (fault) refuse(path, fault.message() + "; name a .cl or .cu file");
  if (size > kLargestSource) refuse(path, "it is over 4 MiB; keep the kernel in a file of its own");
  auto text = read_file(path);
  if (!text) refuse(path, std::strerror(errno));
  const bool big_endian = text->starts_with("\xfe\xff") || text->starts_with('\0');
  if (big_endian || text->starts_with("\xff\xfe") || text->find('\0') == 1) {
    text = from_utf16(*text, big_endian);
  }
  if (text->find('\0') != std::string::npos) refuse(path, "it is not text; name a source file");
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

// Joins in the headers that lie beside a file. The text is then all that a worker, a tuning file
// or an export needs, and no driver has to cope with the folder's name.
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
    if (joined_.size() > kLargestSource) refuse(path, "with its headers it is over 4 MiB");
    open_.pop_back();
  }

  std::string joined_;
  std::vector<fs::path> open_;
};

KernelFile read_kernel(const fs::path& path, const KernelFlags& flags) {
  const std::string extension = lower(path.extension().string());
  if (extension != ".cl" && extension != ".cu") {
    refuse(path, "name a file that ends in .cl (OpenCL C) or .cu (CUDA)");
  }
  Words taken = Catalogue().names();
  taken.emplace_back("all");
  std::string name = sanitised(path.stem().string());
  if (std::ranges::count(taken, lower(name)) > 0) name += extension;
  return {name,
          path.string(),
          extension == ".cu" ? Backend::cuda : Backend::opencl,
          Joiner().join(path),
          flags.entry,
          flags.arguments,
          flags.direct.value_or(false)};
}

void settle_operator(KernelFile& file, Words& ops) {
  const bool takes_two =
      !file.arguments.empty() && Arguments(file.arguments).has(Argument::Role::y);
  if (ops.empty()) ops = {takes_two ? "dot" : "sum"};
  const auto picked = pick_ops(ops, {}).items;
  if (picked.size() != 1) refuse(file.path, "a kernel computes one operator: give one --op");
  if (file.arguments.empty()) file.arguments = Arguments::default_for(picked.front());
  Arguments(file.arguments).require_suits(picked.front(), file.direct);
}

}  // namespace

std::string KernelFlags::command_line() const {
  std::string line;
  for (const auto& path : paths) line += " --kernel " + shell_quoted(path);
  if (!entry.empty()) line += " --entry " + shell_quoted(entry);
  if (!arguments.empty()) line += " --args " + shell_quoted(arguments);
  if (direct) line += *direct ? " --finish direct" : " --finish host";
  return line;
}

KernelFiles read_kernels(const KernelFlags& flags, Words& ops) {
  KernelFiles files;
  for (const auto& path : flags.paths) {
    KernelFile file = read_kernel(path, flags);
    if (!file.is_generic()) settle_operator(file, ops);
    for (const KernelFile& earlier : files) {
      if (lower(earlier.name) == lower(file.name) &&
          (earlier.runs_on(file.language) || file.runs_on(earlier.language))) {
        refuse(path, fmt::format("it would share the name {} with {}; rename one", file.name,
                                 earlier.path));
      }
    }
    files.push_back(std::move(file));
  }
  const bool describes = !flags.entry.empty() || !flags.arguments.empty() || flags.direct;
  if (describes && std::ranges::all_of(files, &KernelFile::is_generic)) {
    throw UsageError(
        "--entry, --args and --finish describe a plain kernel: name one with --kernel");
  }
  return files;
}

}  // namespace rb
