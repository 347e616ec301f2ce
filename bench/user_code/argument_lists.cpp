#include "user_code/argument_lists.h"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "core/operator.h"
#include "core/text.h"
#include "user_code/arguments.h"

namespace rb {
namespace {

using Choices = std::vector<ArgumentList>;  // each of one word

constexpr std::size_t kMostParameters = 8;
constexpr int kLessUsual = 2;
constexpr int kAgainstItsName = 4;

bool is_named(const KernelParameter& parameter, std::initializer_list<const char*> parts) {
  const std::string name = lower(parameter.name);
  return std::ranges::any_of(
      parts, [&](const char* part) { return name.find(part) != std::string::npos; });
}

Choices pointer_choices(const KernelParameter& parameter) {
  const bool is_output = is_named(parameter, {"out", "res", "sum", "dst", "dest", "odata", "part"});
  const int as_input = is_output ? kAgainstItsName : 0;
  Choices choices = {{"x", as_input}, {"y", as_input}};
  if (parameter.is_const) return choices;
  const int as_index =
      is_named(parameter, {"count", "finish", "done", "ticket"}) ? kAgainstItsName : 0;
  choices.insert(choices.end(), {{"out"}, {"out_index", as_index}, {"workspace", kLessUsual}});
  return choices;
}

// A count is never tried where a small number belongs, since the kernel would then stray far.
Choices integer_choices(const KernelParameter& parameter, const BuiltInType& type,
                        std::uint64_t lanes) {
  const std::uint64_t bits = 8 * type.scalar_bytes;
  const std::string literal = fmt::format("{}{}:", type.scalar.starts_with('u') ? 'u' : 'i', bits);
  if (is_named(parameter, {"off", "start", "begin"})) return {{"offset"}};
  if (is_named(parameter, {"stride", "inc"})) return {{"stride"}};
  if (is_named(parameter, {"block", "chunk", "per", "local", "group", "thread", "wg", "seq"})) {
    const int as_items = is_named(parameter, {"size", "dim"}) ? 1 : 0;
    return {{literal + "ITEMS", as_items}, {literal + "GROUP_SIZE"}};
  }
  const std::string count = bits == 32 ? "n32" : "n";
  Choices choices = {{count}, {literal + "ITEMS", kAgainstItsName}};
  if (lanes > 1) choices.insert(choices.begin(), {fmt::format("{}/{}", count, lanes)});
  return choices;
}

Choices extent_choices(const KernelParameter& parameter, const BuiltInType& type) {
  const std::string width = type.scalar_bytes == 4 ? "32" : "";
  return {{"rows" + width, is_named(parameter, {"col", "width"}) ? kAgainstItsName : 0},
          {"cols" + width, is_named(parameter, {"row", "height"}) ? kLessUsual : 0}};
}

Choices choices_for(const KernelParameter& parameter, bool takes_matrix, std::uint64_t lanes) {
  if (parameter.kind == KernelParameter::Kind::local_pointer) return {{"scratch"}};
  if (parameter.kind == KernelParameter::Kind::global_pointer) return pointer_choices(parameter);
  const auto type = built_in_type(parameter.type);
  if (!type || !type->is_integer() || type->scalar_bytes < 4) return {};
  return takes_matrix ? extent_choices(parameter, *type) : integer_choices(parameter, *type, lanes);
}

// Whether a word may follow those: most are passed once, and y after x.
bool may_follow(const std::string& word, const std::vector<std::string>& earlier) {
  const auto is_count = [](const std::string& one) { return one.starts_with('n'); };
  if (is_count(word)) return std::ranges::none_of(earlier, is_count);
  if (word == "y" && std::ranges::count(earlier, "x") == 0) return false;
  const bool is_single = word == "x" || word == "y" || word.starts_with("out") ||
                         word.starts_with("rows") || word.find(':') != std::string::npos;
  return !is_single || std::ranges::count(earlier, word) == 0;
}

}  // namespace

bool names_both_extents(const Signature& signature) {
  const auto names = [&](const char* part) {
    return std::ranges::any_of(signature.parameters, [&](const KernelParameter& parameter) {
      return parameter.kind == KernelParameter::Kind::value && is_named(parameter, {part});
    });
  };
  return names("row") && names("col");
}

std::vector<ArgumentList> argument_lists(const Signature& signature, Op op, bool takes_matrix) {
  if (signature.parameters.size() > kMostParameters) return {};
  if (!takes_matrix && names_both_extents(signature)) return {};
  const std::uint64_t lanes = signature.lanes();
  std::vector<ArgumentList> lists(1);
  for (const KernelParameter& parameter : signature.parameters) {
    std::vector<ArgumentList> longer;
    for (const auto& [words, oddness] : lists) {
      for (const ArgumentList& next : choices_for(parameter, takes_matrix, lanes)) {
        const bool is_idle = (next.words == "y" && info(op).inputs() == 1) ||
                             (next.words == "out_index" && info(op).family != Family::position);
        if (is_idle || !may_follow(next.words, split(words, ','))) continue;
        longer.push_back({words + (words.empty() ? "" : ",") + next.words, oddness + next.oddness});
      }
    }
    lists = std::move(longer);
  }
  std::erase_if(lists, [&](const ArgumentList& list) {
    return takes_matrix && list.words.find("cols") == std::string::npos;
  });
  // A kernel with one pointer can only work in place.
  const auto& all = signature.parameters;
  if (std::ranges::count(all, KernelParameter::Kind::global_pointer, &KernelParameter::kind) == 1) {
    for (ArgumentList& list : lists) list.words = with_copy(list.words);
  }
  return lists;
}

}  // namespace rb
