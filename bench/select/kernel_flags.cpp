#include "select/kernel_flags.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "catalogue/catalogue.h"
#include "core/names.h"
#include "core/text.h"
#include "user_code/arguments.h"
#include "user_code/kernel_source.h"

namespace rb {
namespace {

namespace fs = std::filesystem;

std::string flags_text(const fs::path& path, const KernelFlags& flags) {
  std::string text = " --kernel " + shell_quoted(path.string());
  if (!flags.entry.empty()) text += " --entry " + shell_quoted(flags.entry);
  if (!flags.arguments.empty()) text += " --args " + shell_quoted(flags.arguments);
  if (flags.direct) text += *flags.direct ? " --finish direct" : " --finish host";
  return text;
}

KernelFile read_kernel(const fs::path& path, const KernelFlags& flags) {
  const std::string extension = lower(path.extension().string());
  if (extension != ".cl" && extension != ".cu") {
    refuse_kernel(path, "name a file that ends in .cl (OpenCL C) or .cu (CUDA)");
  }
  Words taken = Catalogue().names();
  taken.emplace_back("all");
  std::string name = sanitised(path.stem().string());
  if (std::ranges::count(taken, lower(name)) > 0) name += extension;
  return {name,
          path.string(),
          extension == ".cu" ? Backend::cuda : Backend::opencl,
          read_kernel_source(path),
          flags.entry,
          flags.arguments,
          flags.direct.value_or(false),
          flags_text(path, flags)};
}

// A kernel takes a matrix if it is told the extents, as it is by default along an axis.
void choose_form(KernelFile& file, std::optional<int> axis) {
  if (file.arguments.empty() ? !axis : !Arguments(file.arguments).has_extent()) {
    if (!axis) return;
    refuse_kernel(file.path, "with --axis it takes a matrix, so --args needs rows or cols");
  }
  const bool is_last = !axis || *axis == -1 || *axis > 0;
  file.form = is_last ? Form::rows : Form::columns;
  file.flags += is_last ? " --axis 1" : " --axis 0";
}

void choose_operator(KernelFile& file, Words& ops) {
  const bool takes_two =
      !file.arguments.empty() && Arguments(file.arguments).has(Argument::Role::y);
  if (ops.empty()) ops = {takes_two ? "dot" : "sum"};
  const auto picked = pick_ops(ops, {}).items;
  if (picked.size() != 1) refuse_kernel(file.path, "a kernel computes one operator: give one --op");
  if (file.arguments.empty())
    file.arguments = Arguments::default_for(picked.front(), file.takes_matrix());
  Arguments(file.arguments).require_suits(picked.front(), file.finishes());
}

}  // namespace

KernelFiles read_kernels(const KernelFlags& flags, Words& ops) {
  KernelFiles files;
  for (const auto& path : flags.paths) {
    KernelFile file = read_kernel(path, flags);
    if (!file.is_generic()) {
      choose_form(file, flags.axis);
      choose_operator(file, ops);
    }
    for (const KernelFile& earlier : files) {
      if (lower(earlier.name) == lower(file.name) &&
          (earlier.runs_on(file.language) || file.runs_on(earlier.language))) {
        refuse_kernel(path, fmt::format("it would share the name {} with {}; rename one", file.name,
                                        earlier.path));
      }
    }
    files.push_back(std::move(file));
  }
  const bool describes = !flags.entry.empty() || !flags.arguments.empty() || flags.direct;
  if (describes && std::ranges::all_of(files, &KernelFile::is_generic)) {
    throw UsageError(
        "--entry, --args and --finish describe a kernel of your own: name one with --kernel");
  }
  return files;
}

}  // namespace rb
