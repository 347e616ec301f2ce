#include "user_code/user_strategy.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "core/names.h"
#include "core/text.h"
#include "jit/expression.h"
#include "jit/kernel_strategy.h"
#include "jit/source_text.h"
#include "user_code/matrix.h"
#include "user_code/user_reducer.h"

namespace rb {
namespace {

using Role = Argument::Role;

constexpr std::uint64_t kUsualGroupSize = 256;
constexpr std::uint64_t kLargestShape = 1 << 30;
// On trial, a kernel may take an output for its input, and run past the end of that too.
constexpr std::uint64_t kLeastSpareOnTrial = 1 << 20;

// How a file sets a name by itself.
struct FileDefinition {
  std::string value;
  bool yields = false;  // it is within #ifndef
};
std::optional<FileDefinition> file_definition(const std::string& code, const std::string& name) {
  bool tested = false;
  for (const auto& line : split(code, '\n')) {
    if (line.find(name) == std::string::npos) continue;
    const auto tokens = tokens_of(line);
    const auto found = std::ranges::find(tokens, name);
    if (found == tokens.end()) continue;
    const bool is_directive = tokens.size() > 2 && tokens[0] == "#";
    if (is_directive && tokens[1].starts_with("if")) {
      tested = tested || tokens[1] != "if" || mentions(line, "defined");
    }
    auto value = found + 1;
    if (!is_directive || tokens[1] != "define" || tokens[2] != name) {
      // A constant: NAME = value, but not NAME == value.
      if (tokens.end() - value < 2 || value[0] != "=" || value[1] == "=") continue;
      ++value;
    }
    std::string text;
    for (; value != tokens.end() && *value != ";"; ++value) text += *value;
    const auto number = evaluate(text, [](const std::string&) { return std::nullopt; });
    return FileDefinition{number ? number->text : text, tested};
  }
  return std::nullopt;
}

// One of GROUP_SIZE, ITEMS and GROUPS; 0 if it is not set.
std::uint64_t shape_value(const Params& params, const std::string& name) {
  const auto found = params.find(name);
  if (found == params.end()) return 0;
  const auto number = parse_number<std::uint64_t>(found->second).value_or(0);
  if (number >= 1 && number <= kLargestShape) return number;
  throw UsageError(fmt::format("--param {}={}: give a whole number from 1 to {}", name,
                               found->second, kLargestShape));
}

// The work-items that a problem needs: by ITEMS for a whole array, by PER_OUTPUT for a matrix.
struct Demand {
  Demand(const KernelFile& file, const Problem& problem, const Params& resolved)
      : count(file.takes_matrix() ? problem.outputs() : problem.n()),
        per_item(file.takes_matrix() ? 1 : shape_value(resolved, "ITEMS")),
        items_each(file.takes_matrix() ? items_per_output(resolved.at(kPerOutput),
                                                          shape_value(resolved, "GROUP_SIZE"))
                                       : 1),
        per_group(shape_value(resolved, "GROUP_SIZE") / items_each * per_item) {}

  std::uint64_t count;  // of the elements of a whole array, or the outputs of a matrix
  std::uint64_t per_item;
  std::uint64_t items_each;
  std::uint64_t per_group;
};

std::vector<std::string> powers(std::uint64_t first, std::uint64_t last, std::uint64_t factor) {
  std::vector<std::string> words;
  for (std::uint64_t k = first; k <= last; k *= factor) words.push_back(std::to_string(k));
  return words;
}

UserProgram build(Device& device, const std::string& source, const std::string& entry) {
#if RB_HAS_CUDA
  if (device.info().backend == Backend::cuda) return build_user_cuda(device, source, entry);
#endif
  return build_user_opencl(device, source, entry);
}

std::uint64_t scratch_bytes(const Arguments& arguments, const Signature& signature, Type type) {
  if (!arguments.has(Role::scratch)) return 0;
  std::uint64_t widest = 0;
  for (const KernelParameter& parameter : signature.parameters) {
    if (parameter.kind != KernelParameter::Kind::local_pointer) continue;
    widest = std::max(widest, bytes_of(parameter, kRoomyCell));
  }
  // CUDA does not say what its shared memory holds: leave room for a wider total, or an index.
  const std::uint64_t cell = std::max<std::uint64_t>(info(type).bytes, 8);
  return widest > 0 ? widest : cell * (arguments.has(Role::out_index) ? 2 : 1);
}

// It gets its value from --entry, and a macro of its name would break its declaration.
bool is_template_parameter(const std::string& code, const std::string& name) {
  const auto tokens = tokens_of(code);
  bool in_list = false;
  for (std::size_t k = 1; k < tokens.size(); ++k) {
    in_list = (in_list && tokens[k] != ">") || (tokens[k] == "<" && tokens[k - 1] == "template");
    if (in_list && tokens[k] == name && word_length(tokens[k - 1]) > 0) return true;
  }
  return false;
}

}  // namespace

UserStrategy::UserStrategy(StrategyInfo info, KernelFile file)
    : Strategy(std::move(info)),
      file_(std::move(file)),
      code_(code_of(file_.text)),
      arguments_(file_.arguments) {}

KernelFacts UserStrategy::inspect(Device& device, const Params& params) const {
  const Params resolved = resolve({}, device.info(), params);
  const UserProgram& program = compile(device, resolved);
  KernelFacts facts{program.signature, program.local_bytes, resolved, {}};
  for (const char* name : kLaunchParameters) {
    if (params.contains(name) || uses(name, params)) facts.fixed.insert(name);
  }
  if (const std::uint64_t required = program.signature.required_group_size; required > 0) {
    facts.launch["GROUP_SIZE"] = std::to_string(required);
    facts.fixed.insert("GROUP_SIZE");
  }
  return facts;
}

UserStrategy UserStrategy::on_trial(KernelFile file) const {
  UserStrategy trial(info(), std::move(file));
  trial.programs_ = programs_;
  trial.is_on_trial_ = true;
  return trial;
}

bool UserStrategy::uses(const std::string& name, const Params& params) const {
  return mentions(code_, name) || mentions(file_.entry, name) ||
         std::ranges::any_of(params, [&](const auto& one) { return mentions(one.second, name); });
}

std::vector<Parameter> UserStrategy::parameters(const Problem& /*problem*/,
                                                const DeviceInfo& device,
                                                const Params& params) const {
  const Limits& limits = device.limits;
  std::vector<Parameter> all = {
      {"GROUP_SIZE", std::to_string(std::min(kUsualGroupSize, limits.max_group_size)),
       powers(device.is_cpu() ? 8 : 32, std::min(limits.max_group_size, 1024UL), 2),
       "items in a group"},
      {"ITEMS", "1", powers(1, 256, 2), "elements for each item"},
      {"GROUPS", "", powers(limits.compute_units, 32 * limits.compute_units, 2), "a fixed grid"}};
  if (file_.takes_matrix()) {
    if (!mentions(code_, "ITEMS")) all.erase(all.begin() + 1);
    all.push_back({kPerOutput,
                   default_per_output(code_),
                   {},
                   "items for each output: group, item or a number"});
  }
  for (const auto& [name, value] : params) {
    const bool is_new = std::ranges::none_of(
        all, [&given = name](const Parameter& known) { return known.name == upper(given); });
    if (is_new && uses(name, params)) {
      all.push_back({name, "", {}, "a preprocessor definition"});
    }
  }
  for (Parameter& parameter : all) {
    const auto chosen = file_.launch.find(parameter.name);
    if (chosen != file_.launch.end()) parameter.default_value = chosen->second;
    const auto defined = file_definition(code_, parameter.name);
    if (defined &&
        (parameter.candidates.empty() || parse_number<std::uint64_t>(defined->value) > 0)) {
      parameter.default_value = defined->value;
    }
    // Another grid may happen to suit one size, so it is tried only where the kernel expects it.
    const bool adapts = parameter.name == "GROUP_SIZE" || uses(parameter.name, params) ||
                        mentions(upper(file_.arguments), parameter.name) ||
                        (parameter.name == "GROUPS" && chosen != file_.launch.end());
    if (!adapts || (defined && !defined->yields)) parameter.candidates.clear();
  }
  return all;
}

Params UserStrategy::resolve(const Problem& problem, const DeviceInfo& device,
                             const Params& params) const {
  Params resolved;
  for (const Parameter& parameter : parameters(problem, device, params)) {
    const auto given = params.find(parameter.name);
    const std::string& value = given == params.end() ? parameter.default_value : given->second;
    const auto defined = file_definition(code_, parameter.name);
    if (defined && !defined->yields && value != parameter.default_value &&
        defined->value == parameter.default_value) {
      throw UsageError(fmt::format("--param {0}={1}: {2} sets {0} itself; put that in #ifndef {0}",
                                   parameter.name, value, file_.path));
    }
    if (!value.empty()) resolved[parameter.name] = value;
  }
  return resolved;
}

std::string UserStrategy::source(const Params& resolved) const {
  std::string definitions;
  for (const auto& [name, value] : resolved) {
    const auto defined = file_definition(code_, name);
    const auto names_it = [&wanted = name](const auto& one) {
      return mentions(one.second, wanted);
    };
    const bool is_wanted = mentions(code_, name) || std::ranges::any_of(resolved, names_it);
    if (is_wanted && (!defined || defined->yields) && !is_template_parameter(code_, name)) {
      const bool may_be_word = name == kPerOutput && file_.takes_matrix();
      definitions += fmt::format(
          "#define {} {}\n", name,
          may_be_word ? std::to_string(items_per_output(value, shape_value(resolved, "GROUP_SIZE")))
                      : value);
    }
  }
  return definitions + file_.text;
}

std::optional<Skip> UserStrategy::form_refusal(const Problem& problem) const {
  if (file_.takes_matrix()) return matrix_refusal(file_.form, problem);
  if (problem.is_whole()) return std::nullopt;
  return Skip{"its --args has neither rows nor cols, so it reduces only whole arrays"};
}

std::optional<Skip> UserStrategy::refusal(const Problem& problem, const DeviceInfo& device,
                                          const Params& params) const {
  arguments_.require_suits(problem.op, file_.finishes());
  if (auto skip = form_refusal(problem)) return skip;
  const Params resolved = resolve(problem, device, params);
  if (shape_value(resolved, "GROUPS") > 0 && !arguments_.has_count(file_.form)) {
    throw UsageError(fmt::format("{0}: a fixed GROUPS needs {1} or {1}32 in --args", file_.path,
                                 count_name(file_.form)));
  }
  const Demand demand(file_, problem, resolved);
  if (const auto size = shape_value(resolved, "GROUP_SIZE"); size > device.limits.max_group_size) {
    return Skip{
        fmt::format("groups of {} exceed the limit of {}", size, device.limits.max_group_size)};
  }
  if (rb::info(problem.type).arithmetic == Type::f64 && !device.has("f64")) {
    return Skip{"the device has no f64"};
  }
  if (problem.stride() != 1 && !arguments_.has(Role::stride))
    return Skip{"its --args has no stride"};
  if (problem.offset() != 0 && !arguments_.has(Role::offset))
    return Skip{"its --args has no offset"};
  if (const std::uint64_t divisor = arguments_.divisor(); problem.n() % divisor != 0)
    return Skip{fmt::format("it counts in vectors, so the size must be a multiple of {}", divisor)};
  if (problem.extent() > INT32_MAX && arguments_.has_32_bit_count()) {
    return Skip{file_.takes_matrix() ? "its 32-bit extents cannot index 2^31 elements"
                                     : "its n32 cannot count 2^31 elements"};
  }
  if (demand.count / std::max(demand.per_group, 1UL) >= INT32_MAX)
    return Skip{"it would need over 2^31 groups"};
  return std::nullopt;
}

std::string UserStrategy::fingerprint(const Problem& /*problem*/, const DeviceInfo& /*device*/,
                                      const Params& /*params*/) const {
  return fmt::format("{}{} {} {}{}{}", without_line_markers(file_.text), file_.entry,
                     file_.arguments, file_.finish == Finish::direct,
                     file_.takes_matrix() ? name_of(file_.form) : "",
                     file_.finish == Finish::items ? name_of(file_.finish) : "");
}

const UserProgram& UserStrategy::compile(Device& device, const Params& resolved) const {
  const auto value_of = [&](const std::string& word) {
    return resolved.contains(word) ? resolved.at(word) : word;
  };
  // Twice, for fold<block> with block=GROUP_SIZE.
  const std::string entry =
      replace_identifiers(replace_identifiers(file_.entry, value_of), value_of);
  const std::string text = source(resolved);
  UserProgram& program = (*programs_)[{text, entry}];
  if (!program.program) program = build(device, text, entry);
  return program;
}

const UserProgram& UserStrategy::matching(const Problem& problem, Device& device,
                                          const Params& resolved) const {
  try {
    const UserProgram& program = compile(device, resolved);
    arguments_.require_match(program.signature, problem, device.info().backend);
    return program;
  } catch (const UsageError& fault) {
    throw UsageError(fmt::format("{}: {}", file_.path, fault.what()));
  }
}

Prepared UserStrategy::prepare(const Problem& problem, Device& device, const Params& params) const {
  Params resolved = resolve(problem, device.info(), params);
  const UserProgram* program = &matching(problem, device, resolved);
  const auto first_try = program->program->kernel(program->symbol);
  const std::uint64_t required = program->signature.required_group_size;
  const bool has_count = arguments_.has_count(file_.form);

  // A group size that nobody asked for gives way to the kernel's limits, and to a count that it
  // must divide, unless the kernel's own arrays may rest on it.
  std::uint64_t size = shape_value(resolved, "GROUP_SIZE");
  if (!joined(params, file_.launch).contains("GROUP_SIZE") &&
      !file_definition(code_, "GROUP_SIZE")) {
    size = required > 0 ? required : std::min(size, std::bit_floor(first_try->max_group_size));
    // NVIDIA's OpenCL counts one byte of its own.
    if (!has_count && required == 0 && program->local_bytes <= 1) {
      const Demand usual(file_, problem, resolved);
      size = std::gcd(size, usual.count / usual.per_item * usual.items_each);
    }
    resolved["GROUP_SIZE"] = std::to_string(size);
    program = &matching(problem, device, resolved);
  }
  if (const auto needed = program->signature.required_group_size; needed > 0 && needed != size) {
    return Skip{fmt::format("the kernel requires groups of {}", needed)};
  }
  const auto kernel = program->program->kernel(program->symbol);
  // That driver gives 256 as every kernel's limit, and launches larger work-groups all the same.
  const bool limit_holds =
      device.info().backend != Backend::opencl || !device.info().is_nvidia_gpu();
  if (limit_holds && size > kernel->max_group_size) {
    return Skip{
        fmt::format("groups of {} exceed this kernel's limit of {}", size, kernel->max_group_size)};
  }
  const Demand demand(file_, problem, resolved);
  if (size % demand.items_each != 0) {
    return Skip{
        fmt::format("{}={} does not divide groups of {}", kPerOutput, demand.items_each, size)};
  }
  if (!has_count && demand.count % demand.per_group != 0) {
    const char* name = count_name(file_.form);
    return Skip{fmt::format("with no {} in its --args, {} must be a multiple of {}", name,
                            file_.takes_matrix() ? name : "the size", demand.per_group)};
  }

  UserLaunch launch{ceil_div(demand.count, demand.per_group),
                    size,
                    scratch_bytes(arguments_, program->signature, problem.type),
                    file_.finish,
                    file_.form,
                    is_on_trial_ ? std::max(kLeastSpareOnTrial, problem.element_bytes()) : 0};
  if (has_count) launch.groups = std::max(launch.groups, 1UL);
  if (resolved.contains("GROUPS")) launch.groups = shape_value(resolved, "GROUPS");
  if (const char* why = device.info().launch_refusal(launch.groups, size)) return Skip{why};
  if (program->local_bytes + size * launch.scratch_bytes >
      device.info().limits.local_memory_bytes) {
    return Skip{"it needs more local memory than the device has"};
  }
  auto reducer =
      make_user_reducer(problem, device, *program, Arguments(file_.arguments, resolved), launch);
  reducer->params = std::move(resolved);
  return reducer;
}

StrategyPtr user_strategy(const KernelFile& file) {
  StrategyInfo about{file.name, "your kernel, from " + file.path};
  for (const Backend backend : {Backend::opencl, Backend::cuda}) {
    if (file.runs_on(backend)) about.backends.push_back(backend);
  }
  if (!file.is_generic()) return std::make_shared<UserStrategy>(std::move(about), file);
  return std::make_shared<KernelStrategy>(std::move(about), SourceFile{file.path, file.text},
                                          std::nullopt, true);
}

}  // namespace rb
