#include "select/kernel_flags.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "api/json_file.h"
#include "catalogue/catalogue.h"
#include "core/names.h"
#include "core/text.h"
#include "jit/source_text.h"
#include "user_code/arguments.h"
#include "user_code/kernel_source.h"
#include "user_code/user_reducer.h"
#include "user_code/user_strategy.h"

namespace rb {
namespace {

namespace fs = std::filesystem;

std::string flags_text(const fs::path& path, const KernelFlags& flags) {
  std::string text = " --kernel " + shell_quoted(path.string());
  if (!flags.entry.empty()) text += " --entry " + shell_quoted(flags.entry);
  if (!flags.arguments.empty()) text += " --args " + shell_quoted(flags.arguments);
  if (flags.finish) text += fmt::format(" --finish {}", name_of(*flags.finish));
  return text;
}

const char* axis_flag(Form form) {
  return form == Form::rows ? " --axis 1" : form == Form::columns ? " --axis 0" : "";
}

bool is_launch_parameter(const std::string& name) {
  return std::ranges::count(kLaunchParameters, upper(name)) > 0;
}

KernelFile read_kernel(const fs::path& path, const KernelFlags& flags) {
  const std::string extension = lower(path.extension().string());
  if (extension != ".cl" && extension != ".cu" && extension != ".cuh") {
    refuse_kernel(path, "name a file that ends in .cl (OpenCL C) or .cu or .cuh (CUDA)");
  }
  Words taken = Catalogue().names();
  taken.emplace_back("all");
  std::string name = sanitised(path.stem().string());
  if (std::ranges::count(taken, lower(name)) > 0) name += extension;
  return {name,
          path.string(),
          extension == ".cl" ? Backend::opencl : Backend::cuda,
          read_kernel_source(path),
          flags.entry,
          flags.arguments,
          flags.finish.value_or(Finish::host),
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
  file.flags += axis_flag(file.form);
  if (file.finish == Finish::items)
    refuse_kernel(file.path, "a kernel for a matrix leaves no partials: leave out --finish items");
}

void choose_arguments(KernelFile& file, const Words& ops) {
  const auto picked = pick_ops(ops, {"sum"}).items;
  if (picked.size() != 1) refuse_kernel(file.path, "a kernel computes one operator: give one --op");
  if (file.arguments.empty())
    file.arguments = Arguments::default_for(picked.front(), file.takes_matrix());
  file.arguments = with_dynamic_shared(file.arguments, file.language, code_of(file.text));
}

}  // namespace

Finish pick_finish(const std::string& given) {
  const auto found = std::ranges::find(kFinishNames, lower(given));
  if (found != kFinishNames.end()) return static_cast<Finish>(found - kFinishNames.begin());
  throw UsageError(fmt::format("unknown --finish '{}': choose host or direct, or items", given));
}

KernelFiles read_kernels(const KernelFlags& flags, const Words& ops) {
  KernelFiles files;
  for (const auto& path : flags.paths) {
    KernelFile file = read_kernel(path, flags);
    if (!file.is_generic()) {
      choose_form(file, flags.axis);
      choose_arguments(file, ops);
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
  const bool describes = !flags.entry.empty() || !flags.arguments.empty() || flags.finish;
  if (describes && std::ranges::all_of(files, &KernelFile::is_generic)) {
    throw UsageError(
        "--entry, --args and --finish describe a kernel of your own: name one with --kernel");
  }
  return files;
}

void define_bare_macros(Words& params, const KernelFiles& kernels) {
  for (std::string& word : params) {
    const auto names_it = [&](const KernelFile& file) {
      return mentions(code_of(file.text), word);
    };
    const bool is_bare = word.find('=') == std::string::npos && !is_launch_parameter(word);
    if (is_bare && std::ranges::any_of(kernels, names_it)) word += "=1";
  }
}

GivenFlags given_flags(const KernelFlags& flags, const Selection& selection) {
  GivenFlags given{.arguments = flags.arguments, .finish = flags.finish};
  if (!selection.ops.empty()) given.op = pick_ops(selection.ops, {}).items.front();
  if (!selection.types.empty()) given.type = pick_types(selection.types, {}).items.front();
  for (const auto& [name, values] : param_lists(selection.params))
    given.params[is_launch_parameter(name) ? upper(name) : name] = values.front();
  return given;
}

std::optional<GivenFlags> recorded_flags(const KernelFlags& flags, const std::string& baseline,
                                         const KernelFile& file) {
  std::optional<GivenFlags> given;
  try {
    const nlohmann::json document = read_json_file(baseline);
    for (const auto& stored : document.at("cases")) {
      if (stored.at("strategy") != file.name) continue;
      const auto& notes = stored.at("notes");
      Selection selection{.ops = {stored.at("op").get<std::string>()},
                          .types = {stored.at("type").get<std::string>()}};
      for (const auto& item : stored.at("params").items()) {
        const auto& value = item.value();
        selection.params.push_back(item.key() + "=" +
                                   (value.is_string() ? value.get<std::string>() : value.dump()));
      }
      given = given_flags(flags, selection);
      if (!notes.contains(kArgumentsNote)) continue;  // it was skipped, or the file is older
      if (flags.arguments.empty()) given->arguments = notes.at(kArgumentsNote);
      if (!flags.finish) given->finish = pick_finish(notes.at(kFinishNote));
      break;
    }
  } catch (const std::exception&) {
    return std::nullopt;  // reading its cases will say what is wrong with it
  }
  return given;
}

std::string flags_of(const KernelFile& file) {
  return flags_text(file.path, {{}, file.entry, file.arguments, file.finish, {}}) +
         axis_flag(file.form);
}

}  // namespace rb
