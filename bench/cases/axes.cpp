#include "cases/axes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace rb {
namespace {

using Text = const std::string&;

template <class Table>
auto id_named(const Table& table, const char* flag, Text name) {
  const auto found = std::ranges::find(table, name, &Table::value_type::name);
  if (found != table.end()) return found->id;
  throw UsageError(
      fmt::format("unknown {} '{}': choose from {}", flag, name, fmt::join(names_in(table), ", ")));
}

bool is_cold(Text cache) {
  if (lower(cache) == "cold" || lower(cache) == "warm") return lower(cache) == "cold";
  throw UsageError(fmt::format("unknown --cache '{}': choose warm or cold", cache));
}

// For a flag with two values, or "auto".
template <class T>
struct Either {
  const char* flag;
  std::array<std::pair<const char*, T>, 2> choices;

  [[nodiscard]] std::string name_of(std::optional<T> value) const {
    return !value ? "auto" : choices[*value == choices[0].second ? 0 : 1].first;
  }
  [[nodiscard]] std::optional<T> named(Text text) const {
    for (const auto& [name, value] : choices) {
      if (lower(text) == name) return value;
    }
    if (lower(text) == "auto") return std::nullopt;
    throw UsageError(fmt::format("unknown {} '{}': choose {} or {}", flag, text, choices[0].first,
                                 choices[1].first));
  }
};
constexpr Either<char> kDecimal{"--decimal", {{{"point", '.'}, {"comma", ','}}}};
constexpr Either<bool> kHashLines{"--hash-lines", {{{"comments", false}, {"data", true}}}};

std::optional<std::uint64_t> header_line(Text text) {
  if (lower(text) == "auto") return std::nullopt;
  return lower(text) == "none" ? 0 : number_from("--header", text, 1UL, kMostElements);
}

std::optional<std::vector<TextLayout::Lines>> skipped_lines(Text text) {
  if (lower(text) == "auto") return std::nullopt;
  std::vector<TextLayout::Lines> runs;
  if (lower(text) == "none") return runs;
  for (const auto& item : items_of({text})) {
    const auto dots = item.find("..");
    const auto first = number_from("--skip", item.substr(0, dots), 1UL, kMostElements);
    runs.emplace_back(first,
                      dots == std::string::npos
                          ? first
                          : number_from("--skip", item.substr(dots + 2), first, kMostElements));
  }
  return runs;
}

std::string skip_text(const TextLayout& layout) {
  if (!layout.skip) return "auto";
  Words items;
  for (const auto& [first, last] : *layout.skip)
    items.push_back(first == last ? std::to_string(first) : fmt::format("{}..{}", first, last));
  return items.empty() ? "none" : fmt::format("{}", fmt::join(items, ","));
}

Shape shape_from(Text text) {
  Shape shape;
  if (text.empty()) return shape;
  for (const auto& factor : split(text, 'x'))
    shape.push_back(number_from("--shape", factor, 0UL, kMostElements));
  return shape;
}

std::optional<Type> offsets_type_named(Text name) {
  if (name.empty()) return std::nullopt;
  const auto* type = std::ranges::find(kTypes, lower(name), &TypeInfo::name);
  if (type != kTypes.end() && is_integer(type->id)) return type->id;
  throw UsageError(fmt::format("unknown --offsets-type '{}': choose i32, u32, i64 or u64", name));
}

constexpr auto kMostStride = static_cast<std::int64_t>(kMostElements);

constexpr auto kAxes = std::to_array<Axis>({
    {"device", "--device", "LIST", "host, opencl[:N], cuda[:N], cpu, gpu, or part of a name [all]",
     false, Axis::kText, &Selection::devices, [](const Workload& w) { return w.device; },
     [](Workload& w, Text text) { w.device = text; }},
    {"op", "--op", "LIST", "operators [sum,dot]", false, Axis::kText, &Selection::ops,
     [](const Workload& w) { return std::string(info(w.op).name); },
     [](Workload& w, Text text) { w.op = id_named(kOperators, "--op", text); }},
    {"type", "--type", "LIST", "element types [f32, or the input file's]", false, Axis::kText,
     &Selection::types, [](const Workload& w) { return std::string(info(w.type).name); },
     [](Workload& w, Text text) { w.type = id_named(kTypes, "--type", text); }},
    {"n", "--size", "LIST", "elements: 1000, 1e6, 2^20, or 2^10..2^28 in steps of 4 [a sweep]",
     true, Axis::kNumber, &Selection::sizes, [](const Workload& w) { return std::to_string(w.n); },
     [](Workload& w, Text text) { w.n = number_from("--size", text, 0UL, kMostElements); }},
    {"shape", "--shape", "LIST", "an array in C order: 4096x1024, or nx1024 to fill --size", true,
     Axis::kShape, &Selection::shapes, [](const Workload& w) { return shape_text(w.shape); },
     [](Workload& w, Text text) { w.shape = shape_from(text); }, true},
    {"axis", "--axis", "K", "the axis to reduce; -1 is the last [none: the whole array]", true,
     Axis::kNumber, nullptr,
     [](const Workload& w) { return w.axis ? std::to_string(*w.axis) : ""; },
     [](Workload& w, Text text) {
       if (!text.empty()) w.axis = number_from("--axis", text, -64, 63);
     },
     true},
    {"segments", "--segments", "FILE|LIST", "offsets, or uniform:MAX, power_law, one_giant", true,
     Axis::kText, &Selection::segments, [](const Workload& w) { return w.segments_label(); },
     [](Workload& w, Text text) {
       if (w.segments.file.empty()) w.segments.generator = text;
     },
     true},
    {"offsets_type", "--offsets-type", "TYPE",
     "i32, u32, i64 or u64 [a .npy file's, or i32 if they fit]", true, Axis::kText, nullptr,
     [](const Workload& w) {
       return std::string(w.segments.asked_type ? info(*w.segments.asked_type).name : "");
     },
     [](Workload& w, Text text) { w.segments.asked_type = offsets_type_named(text); }, true},
    {"ddof", "--ddof", "K", "var and std divide by the count of elements less K [0]", true,
     Axis::kNumber, nullptr, [](const Workload& w) { return std::to_string(w.ddof); },
     [](Workload& w, Text text) { w.ddof = number_from("--ddof", text, 0UL, kMostElements); }},
    {"data", "--data", "LIST", "generators [uniform]", true, Axis::kText, &Selection::generators,
     [](const Workload& w) { return w.data.label(); },
     [](Workload& w, Text text) {
       if (w.data.files.empty()) w.data.generator = id_named(kGenerators, "--data", text);
     }},
    {"seed", "--seed", "N", "of the generators [1]", true, Axis::kNumber, nullptr,
     [](const Workload& w) { return std::to_string(w.data.seed); },
     [](Workload& w, Text text) { w.data.seed = number_from("--seed", text, 0UL, UINT64_MAX); }},
    {"stride", "--stride", "K", "element i is x[offset + i * stride] [1]", true, Axis::kNumber,
     nullptr, [](const Workload& w) { return std::to_string(w.stride); },
     [](Workload& w, Text text) {
       w.stride = number_from("--stride", text, -kMostStride, kMostStride);
     }},
    {"offset", "--offset", "K", "[0]", true, Axis::kNumber, nullptr,
     [](const Workload& w) { return std::to_string(w.offset); },
     [](Workload& w, Text text) { w.offset = number_from("--offset", text, 0UL, kMostElements); }},
    {"cache", "--cache", "warm|cold", "cold rotates through copies of the input [cold]", true,
     Axis::kText, nullptr, [](const Workload& w) { return std::string(w.cold ? "cold" : "warm"); },
     [](Workload& w, Text text) { w.cold = is_cold(text); }},
    {"header", "--header", "LINE|none", "the line of a text file that names its columns [auto]",
     true, Axis::kText, nullptr,
     [](const Workload& w) -> std::string {
       const auto line = w.data.layout.header;
       return !line ? "auto" : *line == 0 ? "none" : std::to_string(*line);
     },
     [](Workload& w, Text text) { w.data.layout.header = header_line(text); }},
    {"skip", "--skip", "LINES|none", "lines of a text file to pass over, as in 2,7..9", true,
     Axis::kText, nullptr, [](const Workload& w) { return skip_text(w.data.layout); },
     [](Workload& w, Text text) { w.data.layout.skip = skipped_lines(text); }},
    {"decimal", "--decimal", "point|comma", "the decimal mark of a text file [auto]", true,
     Axis::kText, nullptr,
     [](const Workload& w) { return kDecimal.name_of(w.data.layout.decimal); },
     [](Workload& w, Text text) { w.data.layout.decimal = kDecimal.named(text); }},
    {"hash_lines", "--hash-lines", "comments|data", "what lines that begin with # are [auto]", true,
     Axis::kText, nullptr,
     [](const Workload& w) { return kHashLines.name_of(w.data.layout.hash_lines_are_data); },
     [](Workload& w, Text text) { w.data.layout.hash_lines_are_data = kHashLines.named(text); }},
});

}  // namespace

std::span<const Axis> axes() { return kAxes; }

Params unusual_axes(const Workload& workload) {
  Params unusual;
  for (const Axis& axis : kAxes) {
    if (axis.has_fixed_place() || axis.get(workload) == axis.get({})) continue;
    unusual[axis.field] = axis.get(workload);
  }
  return unusual;
}

bool chooses_cases(const Selection& selection) {
  const auto is_given = [&](const Axis& axis) {
    return axis.list != nullptr && axis.list != &Selection::devices &&
           !(selection.*axis.list).empty();
  };
  return std::ranges::any_of(kAxes, is_given) || !unusual_axes(selection.common).empty() ||
         !selection.strategies.empty() || !selection.params.empty() || !selection.files.empty() ||
         !selection.columns.empty();
}

std::string case_name(const Workload& workload, const std::string& strategy,
                      const Params& renaming) {
  Params pairs = joined(unusual_axes(workload), renaming);
  for (const auto& column : workload.data.columns) {
    std::string& names = pairs["column"];
    names += (names.empty() ? "" : "+") + sanitised(column);
  }

  std::string name =
      fmt::format("{}/{}/{}/{}/{}/{}", info(workload.op).name, info(workload.type).name, strategy,
                  workload.device, workload.data.label(), workload.n);
  for (const auto& [key, value] : pairs) {
    // A macro of a user's kernel may hold a slash, which would start another part.
    name += fmt::format("/{}:{}", key, fmt::join(split(value, '/'), "%2F"));
  }
  return name;
}

}  // namespace rb
