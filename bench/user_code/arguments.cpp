#include "user_code/arguments.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "core/names.h"
#include "core/text.h"
#include "jit/source_text.h"
#include "user_code/partials.h"

namespace rb {
namespace {

using Role = Argument::Role;
using Kind = KernelParameter::Kind;

constexpr std::array<std::string_view, 15> kRoleNames = {
    "x",      "y",      "n",   "n32",       "rows",    "rows32",    "cols", "cols32",
    "offset", "stride", "out", "out_index", "scratch", "workspace", "copy"};
constexpr std::size_t kMostArguments = 32;

std::optional<Value> parse_literal(const std::string& word, const Params& launch) {
  auto parts = split(word, ':');
  const auto type = std::ranges::find(kTypes, parts.front(), &TypeInfo::name);
  if (parts.size() != 2 || type == kTypes.end()) return std::nullopt;
  if (const std::string name = upper(parts[1]); name == "ITEMS" || name == "GROUP_SIZE")
    parts[1] = launch.contains(name) ? launch.at(name) : "1";
  return visit(type->id, [&](auto tag) -> std::optional<Value> {
    using Number = Stored<decltype(tag)::value>;
    if constexpr (std::is_arithmetic_v<Number>) {
      if (const auto number = parse_number<Number>(parts[1])) return Value::of(tag(), *number);
    }
    return std::nullopt;
  });
}

Argument parse_argument(const std::string& word, const Params& launch) {
  const auto role = std::ranges::find(kRoleNames, word);
  if (role != kRoleNames.end()) return {static_cast<Role>(role - kRoleNames.begin()), word};
  if (const auto literal = parse_literal(word, launch)) return {Role::literal, word, *literal};
  const auto parts = split(word, '/');
  const auto divisor = parts.size() == 2 ? parse_number<std::uint8_t>(parts[1]).value_or(0) : 0U;
  if (divisor > 0 && (parts[0] == "n" || parts[0] == "n32"))
    return {parts[0] == "n" ? Role::n : Role::n32, parts[0], {}, divisor};
  throw UsageError(
      fmt::format("unknown --args '{}': choose from {}, or a literal such as i32:4 or "
                  "f32:0.5",
                  word, fmt::join(kRoleNames, ", ")));
}

std::string pointer_fault(const KernelParameter& parameter, Type type, bool is_input) {
  const auto found = built_in_type(parameter.type);
  const std::string wanted = scalar_name(type);
  const bool is_bits = type == Type::f16 && found && found->scalar == "ushort" &&
                       parameter.declaration.find("bfloat16") == std::string::npos;
  if (parameter.kind == Kind::global_pointer && (!found || found->scalar == wanted || is_bits)) {
    return "";
  }
  const auto suits = std::ranges::find_if(kTypes, [&](const TypeInfo& other) {
    return is_input && parameter.kind == Kind::global_pointer &&
           scalar_name(other.id) == found->scalar;
  });
  return fmt::format("a global pointer to {}{}", wanted,
                     suits == kTypes.end() ? "" : fmt::format(" (try --type {})", suits->name));
}

// What the argument is, if the parameter is something else.
std::string fault_in(const Argument& argument, const KernelParameter& parameter, Type type) {
  const auto found = built_in_type(parameter.type);
  const bool is_integer = found && found->is_integer() && found->lanes == 1;
  const std::uint64_t width = is_integer ? found->scalar_bytes : 0;
  const auto unless = [&](Kind kind, bool fits, const std::string& what) {
    return parameter.kind == kind && fits ? "" : what;
  };
  switch (argument.role) {
    case Role::x:
    case Role::y:
    case Role::copy:
      return pointer_fault(parameter, type, true);
    case Role::out:
      return pointer_fault(parameter, info(type).arithmetic, false);
    case Role::out_index:
      return unless(Kind::global_pointer, width >= 4, "a global pointer to integers");
    case Role::workspace:
      return unless(Kind::global_pointer, true, "a global pointer");
    case Role::scratch:
      return unless(Kind::local_pointer, true, "a pointer to local memory");
    case Role::n:
    case Role::rows:
    case Role::cols:
      return unless(Kind::value, width == 8,
                    fmt::format("a 64-bit integer ({}32 is the 32-bit one)", argument.word));
    case Role::n32:
    case Role::rows32:
    case Role::cols32:
      return unless(Kind::value, width == 4,
                    fmt::format("a 32-bit integer ({} is the 64-bit one)",
                                argument.word.substr(0, argument.word.size() - 2)));
    case Role::offset:
    case Role::stride:
      return unless(Kind::value, width >= 4, "an integer of 32 or 64 bits");
    default:
      const std::string wanted = scalar_name(argument.literal.type);
      return unless(Kind::value, parameter.type == wanted, "a value of type " + wanted);
  }
}

}  // namespace

Arguments::Arguments(const std::string& list, const Params& launch) : list_(list) {
  for (const auto& word : items_of({list})) all_.push_back(parse_argument(word, launch));
  if (all_.size() > kMostArguments) {
    throw UsageError(fmt::format("--args: give at most {} arguments", kMostArguments));
  }
}

std::string Arguments::default_for(Op op, bool takes_matrix) {
  return fmt::format("x,{}{},out,{}scratch", info(op).inputs() == 2 ? "y," : "",
                     takes_matrix ? "rows,cols" : "n",
                     info(op).family == Family::position ? "out_index," : "");
}

bool Arguments::has(Role role) const { return std::ranges::count(all_, role, &Argument::role) > 0; }

std::uint64_t Arguments::divisor() const {
  std::uint64_t common = 1;
  for (const Argument& argument : all_) common = std::lcm(common, argument.divisor);
  return common;
}

bool Arguments::has_32_bit_count() const {
  return has(Role::n32) || has(Role::rows32) || has(Role::cols32);
}

bool Arguments::has_count(Form form) const {
  return has(Role::n) || has(Role::n32) || (form == Form::rows && has_rows()) ||
         (form == Form::columns && has_columns());
}

std::vector<Argument> Arguments::passed(Backend backend) const {
  std::vector<Argument> passed = all_;
  std::erase_if(passed, [&](const Argument& argument) {
    return backend == Backend::cuda && argument.role == Role::scratch;
  });
  return passed;
}

void Arguments::require_suits(Op op, bool finishes) const {
  const auto require = [&](Role role, bool needed, bool allowed) {
    if (has(role) ? allowed : !needed) return;
    throw UsageError(fmt::format("--args {}: {} {} {}; change --args or --op", list_, info(op).name,
                                 needed ? "needs" : "has no",
                                 kRoleNames.at(static_cast<std::size_t>(role))));
  };
  const bool position = info(op).family == Family::position;
  require(Role::x, !has(Role::copy), true);
  require(Role::y, info(op).inputs() == 2, info(op).inputs() == 2);
  require(Role::out, position ? !finishes : !has(Role::copy) || has_extent(), true);
  require(Role::out_index, position, position);
  if (finishes || has_partials(op)) return;
  throw UsageError(fmt::format(
      "the host cannot fold partials of {}, which are more than one number each: have the kernel "
      "leave its answer in out[0], and add --finish direct",
      info(op).name));
}

void Arguments::require_match(const Signature& signature, const Problem& problem,
                              Backend backend) const {
  const auto arguments = passed(backend);
  const auto& parameters = signature.parameters;
  if (arguments.size() != parameters.size()) {
    throw UsageError(fmt::format(
        "{} takes {} arguments and --args {} passes {}: list its own "
        "in order, from {}",
        signature.text(), parameters.size(), list_, arguments.size(), fmt::join(kRoleNames, ", ")));
  }
  if (answers_in_place() && info(problem.type).arithmetic != problem.type) {
    throw UsageError(fmt::format("--args {}: an array of {} cannot hold its own results: add out",
                                 list_, info(problem.type).name));
  }
  for (std::size_t k = 0; k < parameters.size(); ++k) {
    const std::string fault = fault_in(arguments[k], parameters[k], problem.type);
    if (fault.empty()) continue;
    throw UsageError(fmt::format("argument {} of {} is `{}`, but `{}` in --args {} is {}", k + 1,
                                 signature.entry, parameters[k].declaration, arguments[k].word,
                                 list_, fault));
  }
}

std::string with_dynamic_shared(const std::string& list, Backend language,
                                const std::string& code) {
  const auto declares_it = [](const std::string& statement) {
    // What comes before a brace belongs to the function, which may be extern "C".
    const std::string declaration = statement.substr(statement.rfind('{') + 1);
    return mentions(declaration, "extern") && mentions(declaration, "__shared__");
  };
  const bool lacks_it = language == Backend::cuda && !Arguments(list).has(Role::scratch) &&
                        std::ranges::any_of(split(code, ';'), declares_it);
  return lacks_it ? list + ",scratch" : list;
}

std::string with_copy(const std::string& list) {
  return replace_identifiers(list,
                             [](const std::string& word) { return word == "x" ? "copy" : word; });
}

std::uint64_t bytes_of(const KernelParameter& parameter, std::uint64_t otherwise) {
  const auto type = built_in_type(parameter.type);
  return type ? type->scalar_bytes * type->lanes : otherwise;
}

}  // namespace rb
