#include "jit/launch_plan.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>

#include "core/names.h"
#include "core/text.h"

namespace rb {
namespace {

constexpr std::int64_t kLargestParam = 1 << 20;

std::vector<std::string> fields_of(std::string_view text) {
  std::vector<std::string> fields;
  for (auto bar = text.find(" | "); bar != std::string_view::npos; bar = text.find(" | ")) {
    fields.emplace_back(trim(text.substr(0, bar)));
    text.remove_prefix(bar + 3);
  }
  fields.emplace_back(trim(text));
  return fields;
}

std::pair<std::string, std::string> assignment(std::string_view text) {
  const auto equals = text.find('=');
  if (equals == std::string_view::npos) throw std::invalid_argument("expected NAME = value");
  return {std::string(trim(text.substr(0, equals))), std::string(trim(text.substr(equals + 1)))};
}

bool is_constant(const std::string& name) { return name == upper(name); }

Form form_of_outputs(const Problem& problem) {
  if (!problem.is_whole()) return problem.form();
  return problem.stride() == 1 && problem.n() > 0 ? Form::rows : Form::general;
}

// The outermost extent is left out, so that it may change without a new program.
void define_dimensions(Preprocessor& text, const std::string& name,
                       std::vector<Geometry::Dimension> dimensions) {
  if (dimensions.empty()) dimensions = {{1, 0}};
  std::vector<std::uint64_t> extents;
  std::vector<std::int64_t> strides;
  for (const auto& [extent, stride] : dimensions) {
    extents.push_back(extents.empty() ? 1 : extent);
    strides.push_back(stride);
  }
  text.define(name + "_RANK", std::ssize(dimensions));
  text.define_text(name + "_EXTENTS", fmt::to_string(fmt::join(extents, ", ")));
  text.define_text(name + "_STRIDES", fmt::to_string(fmt::join(strides, ", ")));
}

// What lib/outputs.h expects.
void define_geometry(Preprocessor& text, const Problem& problem) {
  for (const Form form : {Form::rows, Form::columns, Form::segments, Form::general})
    text.define("IS_" + upper(name_of(form)), form == form_of_outputs(problem) ? 1 : 0);
  const Geometry& geometry = problem.geometry;
  if (const auto type = geometry.offsets_type())
    text.define_text("OFFSET", std::string(info(*type).name));
  if (form_of_outputs(problem) != Form::general) return;
  define_dimensions(text, "KEPT", geometry.kept());
  define_dimensions(text, "REDUCED", geometry.reduced());
  const bool are_nearer = geometry.kept().empty() || std::abs(geometry.reduced().back().stride) <
                                                         std::abs(geometry.kept().back().stride);
  text.define("ELEMENTS_ARE_NEARER", are_nearer ? 1 : 0);
}

class Planner {
 public:
  Planner(const Problem& problem, const DeviceInfo& device, const Params& chosen,
          bool only_declarations = false)
      : problem_(problem),
        device_(device),
        chosen_(chosen),
        only_declarations_(only_declarations),
        text_([this](const std::string& name) { return find(name); },
              [this](std::string_view directive) { obey(directive); }) {
    for (const auto& [name, value] : {std::pair{"n", problem.n()},
                                      {"stride", problem.stride()},
                                      {"offset", problem.offset()},
                                      {"length", problem.length()},
                                      {"width", problem.width()},
                                      // With none, nothing is launched.
                                      {"outputs", std::max<std::uint64_t>(problem.outputs(), 1)}}) {
      variables_[name] = {static_cast<std::int64_t>(value), name};
    }
    variables_["scratch"] = 0;
    define_facts();
  }

  LaunchPlan run(const SourceFile& file, const PlanOptions& options) && {
    text_.define("IS_ALIGNED", options.aligned ? 1 : 0);
    if (options.define_other_params) define_undeclared(file);
    for (const std::string& text : options.lets) let(text);
    text_.include(embedded_file(fmt::format("dialect/{}.h", name_of(device_.backend))));
    text_.include(embedded_file("ops/element.h"));
    text_.include(file);
    if (!plan_.given.empty()) {
      text_.define_text("GIVEN", given_parameters());
    } else if (!problem_.is_whole()) {
      plan_.refusal = whole_arrays_only().reason;
    }
    plan_.source = text_.text(options.line_markers);
    return std::move(plan_);
  }

 private:
  void define_facts() {
    define_problem(text_, problem_);
    define_geometry(text_, problem_);
    for (const char* feature : kFeatures) {
      text_.define("HAS_" + upper(feature), device_.has(feature) ? 1 : 0);
    }
    text_.define("IS_NVIDIA_GPU", device_.is_nvidia_gpu() ? 1 : 0);
    text_.define("ENDS_LONG_LOOPS", device_.name.starts_with("llvmpipe") ? 1 : 0);
    text_.define("IS_CUDA", device_.backend == Backend::cuda ? 1 : 0);
    text_.define("MOST_ACC_BYTES", static_cast<std::int64_t>(most_accumulator_bytes(problem_.op)));
    text_.define_text("ELEMENT_BYTES", std::to_string(info(problem_.type).bytes));
    text_.define_text("UNITS", std::to_string(device_.limits.compute_units));
    text_.define_text("MAX_GROUP_SIZE", std::to_string(device_.limits.max_group_size));
    text_.define_text("LOCAL_BYTES", std::to_string(device_.limits.local_memory_bytes));
  }

  [[nodiscard]] std::string given_parameters() const {
    std::vector<std::string> parameters;
    if (problem_.form() == Form::segments)
      parameters = {"const GLOBAL OFFSET* offsets", "Index offsets_offset"};
    for (const auto& given : plan_.given) parameters.push_back("Index " + given.first);
    return fmt::to_string(fmt::join(parameters, ", "));
  }

  void define_undeclared(const SourceFile& file) {
    const Params declared = Planner(problem_, device_, chosen_, true).run(file, {}).params;
    for (const auto& [name, value] : chosen_) {
      if (declared.contains(name)) continue;
      text_.define_text(name, value);
      plan_.parameters.push_back({name, "", {value}, "a preprocessor definition"});
      plan_.params[name] = value;
    }
  }

  [[nodiscard]] std::optional<SourceFile> find(const std::string& name) const {
    if (name == "operator.h") return embedded_file(fmt::format("ops/{}.h", info(problem_.op).name));
    if (name.starts_with("form/")) return file_for_outputs(name.substr(5), problem_);
    if (!embedded_files().contains(name)) return std::nullopt;
    return embedded_file(name);
  }

  void obey(std::string_view directive) {
    const auto blank = std::min(directive.find(' '), directive.size());
    const std::string_view verb = directive.substr(0, blank);
    const auto fields = fields_of(directive.substr(blank));
    const auto is = [&](std::string_view name, std::size_t count) {
      return verb == name && fields.size() == count;
    };
    if (is("param", 3)) {
      declare(fields);
    } else if (is("let", 1)) {
      let(fields[0]);
    } else if (is("give", 1)) {
      for (const auto& name : split(fields[0], ' ')) plan_.given.emplace_back(name, formula(name));
      if (plan_.given.size() > kMostGiven)
        throw std::invalid_argument(fmt::format("a file may give {} values at most", kMostGiven));
    } else if (is("needs", 2)) {
      if (formula(fields[0]).value == 0) refuse(fields[1]);
      rest_on(formula(fields[0]));
    } else if (is("pass", 3) || is("pass", 4)) {
      add_pass({fields[0], formula(fields[1]), formula(fields[2]),
                fields.size() == 4 ? formula(fields[3]) : 1});
    } else if (is("scratch", 1)) {
      variables_["scratch"] = plan_.scratch_bytes = formula(fields[0]);
    } else if (is("state", 1)) {
      plan_.state_bytes = formula(fields[0]);
    } else if (is("partials", 1)) {
      plan_.partials = formula(fields[0]);
    } else if (is("note", 2)) {
      plan_.notes[fields[0]] = fields[1];
    } else if (!is("types", 1)) {
      throw std::invalid_argument(fmt::format("unknown directive '{}'", directive));
    }
  }

  // The first definition of a name holds, so a strategy can overrule the library that it includes.
  void declare(const std::vector<std::string>& fields) {
    const auto [name, default_text] = assignment(fields[0]);
    if (text_.is_defined(name) || plan_.params.contains(name)) return;
    Parameter parameter{name, default_text, split(fields[1], ' '), fields[2]};
    const bool is_number = parse_number<std::int64_t>(parameter.candidates.front()).has_value();
    if (is_number) parameter.default_value = std::to_string(formula(default_text).value);
    const auto chosen = chosen_.find(name);
    const std::string& value = chosen == chosen_.end() ? parameter.default_value : chosen->second;
    plan_.params[name] =
        is_number ? define_number(parameter, value) : define_word(parameter, value);
    plan_.parameters.push_back(std::move(parameter));
  }

  std::string define_number(const Parameter& parameter, const std::string& value) {
    const std::int64_t number = parse_number<std::int64_t>(value).value_or(0);
    if (number < 1 || number > kLargestParam) {
      throw UsageError(fmt::format("--param {}={}: give a whole number from 1 to {}",
                                   parameter.name, value, kLargestParam));
    }
    text_.define(parameter.name, number, parameter.description);
    return std::to_string(number);
  }

  std::string define_word(const Parameter& parameter, const std::string& value) {
    if (std::ranges::count(parameter.candidates, lower(value)) == 0) {
      throw UsageError(fmt::format("--param {}={}: choose from {}", parameter.name, value,
                                   fmt::join(parameter.candidates, ", ")));
    }
    for (const auto& word : parameter.candidates) {
      text_.define(parameter.name + "_" + upper(word), word == lower(value) ? 1 : 0);
    }
    return lower(value);
  }

  void let(const std::string& text) {
    const auto [name, expression] = assignment(text);
    Formula result = formula(expression);
    if (is_constant(name)) {
      rest_on(formula(fmt::format("({}) == {}", expression, result.value)));
      text_.define(name, result.value);
    } else if (result.is_constant) {
      variables_[name] = result;
    } else {
      variables_[name] = {result.value, name};
      plan_.variables.emplace_back(name, std::move(result));
    }
  }

  void rest_on(const Formula& condition) {
    if (!condition.is_constant) plan_.premises.push_back({condition.text, plan_.variables.size()});
  }

  void add_pass(Pass pass) {
    if (std::cmp_greater(pass.group_size.value, device_.limits.max_group_size)) {
      refuse(fmt::format("groups of {} exceed the limit of {}", pass.group_size.value,
                         device_.limits.max_group_size));
    }
    const std::int64_t items_each = pass.runs() ? pass.group_size.value : 0;
    if (const char* why = device_.launch_refusal(pass.groups.value, items_each)) refuse(why);
    plan_.passes.push_back(std::move(pass));
  }

  void refuse(std::string reason) {
    if (!plan_.refusal) plan_.refusal = std::move(reason);
  }

  [[nodiscard]] Formula formula(const std::string& expression) const {
    std::string cause;
    const auto result =
        evaluate(expression, [&](const std::string& name) -> std::optional<Formula> {
          if (const auto variable = variables_.find(name); variable != variables_.end()) {
            return variable->second;
          }
          if (text_.is_defined(name)) return text_.value_of(name);
          if (only_declarations_ && chosen_.contains(name)) return 1;
          cause = fmt::format(": nothing defines {}", name);
          return std::nullopt;
        });
    // Past a refusal, a formula may rest on what the refusal ruled out.
    if (!result && !plan_.refusal) {
      throw std::invalid_argument(fmt::format("cannot work out '{}'{}", expression, cause));
    }
    return result.value_or(0);
  }

  const Problem& problem_;
  const DeviceInfo& device_;
  const Params& chosen_;
  bool only_declarations_;  // a --param that the file does not declare may be unknown as yet
  Preprocessor text_;
  std::map<std::string, Formula> variables_;
  LaunchPlan plan_;
};

}  // namespace

LaunchPlan plan_launch(const SourceFile& file, const Problem& problem, const DeviceInfo& device,
                       const Params& params, const PlanOptions& options) {
  return Planner(problem, device, params).run(file, options);
}

void define_problem(Preprocessor& text, const Problem& problem) {
  const auto define = [&](const std::string& name, bool holds) {
    text.define(name, holds ? 1 : 0);
  };
  for (const TypeInfo& type : kTypes) define("TYPE_" + upper(type.name), type.id == problem.type);
  define("IS_WIDENED", problem.widened);
  const Operator& op = info(problem.op);
  text.define("INPUTS", op.inputs());
  define("IS_ADDITIVE", op.family == Family::additive);
  define("IS_NORM", op.family == Family::norm);
  define("IS_EXTREME", op.family == Family::extreme);
  define("IS_POSITION", op.family == Family::position);
  define("IS_BITWISE", op.family == Family::bitwise);
  define("IS_MEAN", op.family == Family::mean);
  define("IS_VARIANCE", op.family == Family::variance);
  define("IS_LOGSUMEXP", op.family == Family::logsumexp);
  text.define("DDOF", static_cast<std::int64_t>(problem.ddof));
}

std::optional<SourceFile> file_for_outputs(const std::string& name, const Problem& problem) {
  for (const std::string_view folder : {name_of(form_of_outputs(problem)), {"any"}}) {
    const std::string path = fmt::format("strategies/{}/{}", folder, name);
    if (embedded_files().contains(path)) return embedded_file(path);
  }
  return std::nullopt;
}

SourceFile embedded_file(const std::string& name) {
  return {"kernels/" + name, std::string(embedded_files().at(name))};
}

}  // namespace rb
