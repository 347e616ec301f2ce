#include "user_code/signature.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/names.h"
#include "core/text.h"

namespace rb {

std::string Signature::text() const {
  std::vector<std::string> declarations;
  declarations.reserve(parameters.size());
  for (const KernelParameter& parameter : parameters) declarations.push_back(parameter.declaration);
  return fmt::format("{}({})", entry, fmt::join(declarations, ", "));
}

std::uint64_t Signature::lanes() const {
  std::uint64_t widest = 1;
  for (const KernelParameter& parameter : parameters) {
    if (const auto type = built_in_type(parameter.type)) widest = std::max(widest, type->lanes);
  }
  return widest;
}

std::string bare_name(const std::string& entry) {
  return split(split(entry, '<').front(), ':').back();
}

std::string choose_entry(const std::vector<std::string>& kernels, const std::string& entry) {
  if (kernels.empty()) throw UsageError("it has no kernel: mark one __kernel or __global__");
  if (entry.empty() && kernels.size() == 1) return kernels.front();
  if (std::ranges::count(kernels, bare_name(entry)) > 0) return entry;
  throw UsageError(
      fmt::format("{}: choose --entry from {}",
                  entry.empty() ? "it has several kernels" : "it has no kernel " + entry,
                  fmt::join(kernels, ", ")));
}

bool BuiltInType::is_integer() const {
  return scalar != "half" && scalar != "float" && scalar != "double";
}

std::optional<BuiltInType> built_in_type(const std::string& name) {
  static const std::map<std::string, std::uint64_t> bytes = {
      {"char", 1}, {"uchar", 1}, {"short", 2}, {"ushort", 2}, {"half", 2},  {"int", 4},
      {"uint", 4}, {"float", 4}, {"long", 8},  {"ulong", 8},  {"double", 8}};
  const auto digit = std::min(name.find_first_of("0123456789"), name.size());
  const auto scalar = bytes.find(name.substr(0, digit));
  const auto lanes = digit == name.size() ? 1 : parse_number<std::uint64_t>(name.substr(digit));
  if (scalar == bytes.end() || !lanes || *lanes > 16) return std::nullopt;
  return BuiltInType{scalar->first, scalar->second, *lanes == 3 ? 4 : *lanes};
}

std::string scalar_name(Type type) {
  constexpr std::array kNames = {"int",    "uint",  "long",   "ulong", "half",
                                 "ushort", "float", "double", "float", "double"};
  return kNames.at(static_cast<std::size_t>(type));
}

}  // namespace rb
