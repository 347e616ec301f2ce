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

constexpr auto kMostStride = static_cast<std::int64_t>(kMostElements);

constexpr auto kAxes = std::to_array<Axis>({
    {"device", "--device", "LIST", "host, opencl[:N], cuda[:N], cpu, gpu, or part of a name [all]",
     false, false, &Selection::devices, [](const Workload& w) { return w.device; },
     [](Workload& w, Text text) { w.device = text; }},
    {"op", "--op", "LIST", "operators [sum,dot]", false, false, &Selection::ops,
     [](const Workload& w) { return std::string(info(w.op).name); },
     [](Workload& w, Text text) { w.op = id_named(kOperators, "--op", text); }},
    {"type", "--type", "LIST", "element types [f32, or the input file's]", false, false,
     &Selection::types, [](const Workload& w) { return std::string(info(w.type).name); },
     [](Workload& w, Text text) { w.type = id_named(kTypes, "--type", text); }},
    {"n", "--size", "LIST", "elements: 1000, 1e6, 2^20, or 2^10..2^28 in steps of 4 [a sweep]",
     true, true, &Selection::sizes, [](const Workload& w) { return std::to_string(w.n); },
     [](Workload& w, Text text) { w.n = number_from("--size", text, 0UL, kMostElements); }},
    {"data", "--data", "LIST", "generators [uniform]", true, false, &Selection::generators,
     [](const Workload& w) { return w.data.label(); },
     [](Workload& w, Text text) {
       if (w.data.files.empty()) w.data.generator = id_named(kGenerators, "--data", text);
     }},
    {"seed", "--seed", "N", "of the generators [1]", true, true, nullptr,
     [](const Workload& w) { return std::to_string(w.data.seed); },
     [](Workload& w, Text text) { w.data.seed = number_from("--seed", text, 0UL, UINT64_MAX); }},
    {"stride", "--stride", "K", "element i is x[offset + i * stride] [1]", true, true, nullptr,
     [](const Workload& w) { return std::to_string(w.stride); },
     [](Workload& w, Text text) {
       w.stride = number_from("--stride", text, -kMostStride, kMostStride);
     }},
    {"offset", "--offset", "K", "[0]", true, true, nullptr,
     [](const Workload& w) { return std::to_string(w.offset); },
     [](Workload& w, Text text) { w.offset = number_from("--offset", text, 0UL, kMostElements); }},
    {"cache", "--cache", "warm|cold", "cold rotates through copies of the input [cold]", true,
     false, nullptr, [](const Workload& w) { return std::string(w.cold ? "cold" : "warm"); },
     [](Workload& w, Text text) { w.cold = is_cold(text); }},
});

}  // namespace

std::span<const Axis> axes() { return kAxes; }

Params unusual_axes(const Workload& workload) {
  Params unusual;
  for (const Axis& axis : kAxes) {
    if (axis.list != nullptr || axis.get(workload) == axis.get({})) continue;
    unusual[axis.field] = axis.get(workload);
  }
  return unusual;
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
