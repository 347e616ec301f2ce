#include "select/pick.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>

#include "core/names.h"
#include "core/text.h"
#include "functions/function_strategy.h"

namespace rb {
namespace {

template <class Table>
auto pick_ids(std::string_view flag, const Words& given, const Table& table,
              const Words& otherwise) {
  using Entry = typename Table::value_type;
  const auto names = pick_names(flag, given, names_in(table), otherwise);
  Picked<decltype(Entry::id)> picked{{}, names.named};
  for (const auto& name : names.items) {
    picked.items.push_back(std::ranges::find(table, name, &Entry::name)->id);
  }
  return picked;
}

// "cpu" and its like name a kind of device, even though they are also part of some devices' names.
bool matches(const DeviceInfo& device, const std::string& word) {
  const Words keywords = {"all", "host", "opencl", "cuda", "cpu", "gpu", "accelerator"};
  if (std::ranges::count(keywords, word) > 0) {
    return word == "all" || word == name_of(device.backend) || word == device.kind;
  }
  return word == device.id || (!word.empty() && lower(device.name).find(word) != std::string::npos);
}

bool is_identifier(const std::string& name) {
  const auto allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return !name.empty() && std::ranges::all_of(name, allowed) &&
         !parse_number<int>(name.substr(0, 1));
}

}  // namespace

Picked<std::string> pick_names(std::string_view flag, const Words& given, const Words& valid,
                               const Words& otherwise) {
  Picked<std::string> picked{{}, !given.empty()};
  for (const auto& word : items_of(given.empty() ? otherwise : given)) {
    const auto known =
        std::ranges::find_if(valid, [&](const std::string& name) { return lower(name) == word; });
    if (word == "all") {
      picked.named = false;
      for (const auto& name : valid) add_once(picked.items, name);
    } else if (known != valid.end()) {
      add_once(picked.items, *known);
    } else {
      throw UsageError(
          fmt::format("unknown {} '{}': choose from {}", flag, word, fmt::join(valid, ", ")));
    }
  }
  return picked;
}

Picked<std::string> pick_strategies(const Words& given, const Catalogue& catalogue) {
  Words valid = catalogue.names();
  const bool is_a_group = std::ranges::count(valid, kFrameworks) == 0;  // and no kernel's name
  if (is_a_group) valid.emplace_back(kFrameworks);
  const Words words = items_of(given);
  const auto is_named = [&](const std::string& name) {
    return std::ranges::count(words, name) > 0;
  };
  const auto all = pick_names("--strategy", given, valid, {"all"});
  Picked<std::string> picked{{}, all.named};
  for (const auto& name : all.items) {
    if (!is_a_group || name != kFrameworks) {
      if (!catalogue.is_framework(name) || is_named(name)) add_once(picked.items, name);
    } else if (is_named(name)) {
      for (const PythonFunction& framework : frameworks()) add_once(picked.items, framework.name);
    }
  }
  return picked;
}

Picked<Op> pick_ops(const Words& given, const Words& otherwise) {
  return pick_ids("--op", given, kOperators, otherwise);
}

Picked<Type> pick_types(const Words& given, const Words& otherwise) {
  return pick_ids("--type", given, kTypes, otherwise);
}

Picked<Distribution> pick_generators(const Words& given) {
  return pick_ids("--data", given, kGenerators, {"uniform"});
}

std::vector<DeviceInfo> pick_devices(const Words& given, const std::vector<DeviceInfo>& present) {
  const Words words = given.empty() ? Words{"all"} : items_of(given);
  for (const auto& word : words) {
    if (std::ranges::any_of(present, [&](const auto& device) { return matches(device, word); })) {
      continue;
    }
    Words choices;
    for (const auto& device : present) choices.push_back(device.id + " (" + device.name + ")");
    throw UsageError(
        fmt::format("no device matches --device '{}': choose from {}, or see `reducebench devices`",
                    word, fmt::join(choices, ", ")));
  }
  std::vector<DeviceInfo> picked = present;
  std::erase_if(picked, [&](const DeviceInfo& device) {
    return std::ranges::none_of(words, [&](const auto& word) { return matches(device, word); });
  });
  return picked;
}

std::uint64_t parse_size(std::string_view flag, const std::string& text) {
  // What is left of 1,000,000 once it has been split at its commas.
  if (text.size() > 1 && text.starts_with('0') && parse_number<unsigned>(text)) {
    throw UsageError(
        fmt::format("{} '{}': commas separate values, so write 1000000 or 1e6", flag, text));
  }
  std::optional<double> size = parse_number<double>(text);
  if (text.starts_with("2^")) {
    const auto exponent = parse_number<unsigned>(text.substr(2));
    if (exponent) size = std::ldexp(1.0, static_cast<int>(std::min(*exponent, 64U)));
  }
  if (!size || !(*size >= 0) || *size != std::floor(*size)) {
    throw UsageError(fmt::format("{} '{}' is not a number of elements: write 1000, 1e6{}", flag,
                                 text, flag == "--size" ? ", 2^20 or 2^10..2^28" : " or 2^20"));
  }
  if (*size > static_cast<double>(kMostElements)) {
    throw UsageError(fmt::format("{} {} is too large: the limit is {}", flag, text,
                                 format_count(kMostElements)));
  }
  return static_cast<std::uint64_t>(*size);
}

std::vector<std::uint64_t> parse_sizes(const Words& given) {
  std::set<std::uint64_t> sizes;
  for (const auto& item : items_of(given)) {
    const auto dots = item.find("..");
    const std::uint64_t first = parse_size("--size", item.substr(0, dots));
    const std::uint64_t last =
        dots == std::string::npos ? first : parse_size("--size", item.substr(dots + 2));
    if (last < first) {
      throw UsageError(fmt::format("--size {} runs backwards: put the smaller end first", item));
    }
    for (std::uint64_t size = first; size < last; size = std::max(4 * size, size + 1)) {
      sizes.insert(size);
    }
    sizes.insert(last);
  }
  return {sizes.begin(), sizes.end()};
}

std::map<std::string, Words> param_lists(const Words& given) {
  std::map<std::string, Words> values;
  for (const auto& word : given) {
    const auto equals = word.find('=');
    const std::string name(trim(word.substr(0, equals)));
    if (equals == std::string::npos || !is_identifier(name) || printable(word) != word) {
      throw UsageError(fmt::format("--param '{}': write NAME=VALUE or NAME=V1,V2", word));
    }
    const auto same = std::ranges::find_if(
        values, [&](const auto& known) { return upper(known.first) == upper(name); });
    Words& list = same == values.end() ? values[name] : same->second;
    for (const auto& value : split(word.substr(equals + 1), ',')) {
      if (trim(value).empty()) throw UsageError(fmt::format("--param '{}' lacks a value", word));
      add_once(list, std::string(trim(value)));
    }
  }
  return values;
}

std::vector<Params> param_combinations(const Words& given) {
  std::vector<Params> combinations(1);
  for (const auto& [name, choices] : param_lists(given)) {
    require_few_enough(combinations.size() * choices.size());
    std::vector<Params> longer;
    for (const Params& shorter : combinations) {
      for (const auto& choice : choices) longer.emplace_back(shorter)[name] = choice;
    }
    combinations = std::move(longer);
  }
  return combinations;
}

std::size_t arrays_in(const Selection& selection) {
  return selection.files.empty() ? 0 : std::max(selection.files.size(), selection.columns.size());
}

void require_few_enough(std::size_t cases) {
  constexpr std::size_t kMostCases = 100'000;
  if (cases <= kMostCases) return;
  throw UsageError(fmt::format("the selection has over {} cases: split it into runs", kMostCases));
}

}  // namespace rb
