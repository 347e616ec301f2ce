#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "catalogue/catalogue.h"
#include "cli/commands.h"
#include "cli/console/output.h"
#include "inputs/generator.h"
#include "inputs/segments.h"

namespace rb {
namespace {

void print_entry(std::string_view name, std::string_view description) {
  print_wrapped(fmt::format("  {:<19}", name), std::string(description));
}

bool is_for_whole_arrays(const Strategy& strategy) {
  DeviceInfo device;
  device.backend = strategy.info().backends.front();
  device.limits = {.compute_units = 1, .max_group_size = 256, .local_memory_bytes = 32 << 10};
  const auto refusal = strategy.refusal({.geometry = Geometry::along({2, 2}, 1)}, device, {});
  return refusal && refusal->reason == whole_arrays_only().reason;
}

void print_strategy(const Catalogue& catalogue, const std::string& name) {
  std::set<std::string_view> backends;
  StrategyPtr first;
  for (const Backend backend : {Backend::opencl, Backend::cuda, Backend::host}) {
    const StrategyPtr strategy = catalogue.find(name, backend);
    if (strategy) backends.insert(name_of(backend));
    if (!first) first = strategy;
  }
  const StrategyInfo& about = first->info();
  std::string text = fmt::format("{} [{}{}]", about.description, fmt::join(backends, ", "),
                                 is_for_whole_arrays(*first) ? "; whole arrays" : "");
  if (catalogue.is_framework(name)) {
    text += "; only when named, or by --strategy frameworks";
  } else if (about.peer) {
    text += "; " + (about.version.empty() ? first->refusal({}, {}, {}).value_or(Skip{}).reason
                                          : about.library + " " + about.version);
  }
  print_entry(name, text);
}

std::string types_of(const Operator& op) {
  std::vector<std::string_view> classes;
  if ((op.type_classes & kIntegers) != 0) classes.emplace_back("integers");
  if ((op.type_classes & kReals) != 0) classes.emplace_back("reals");
  if ((op.type_classes & kComplexes) != 0) classes.emplace_back("complex");
  return fmt::format("{}", fmt::join(classes, ", "));
}

}  // namespace

ExitStatus list_command(const Options& /*options*/) {
  const Catalogue catalogue;
  print_line("Strategies (--strategy)", Style::bold);
  for (const auto& name : catalogue.names()) print_strategy(catalogue, name);
  print_heading("Operators (--op)");
  for (const Operator& op : kOperators) {
    print_entry(op.name, fmt::format("{} [{}]", op.description, types_of(op)));
  }
  print_heading("Types (--type)");
  for (const TypeInfo& type : kTypes) print_entry(type.name, type.description);
  print_heading("Generators (--data)");
  for (const Generator& generator : kGenerators) print_entry(generator.name, generator.description);
  print_heading("Segments (--segments, which also takes a file of offsets)");
  for (const auto& [name, description] : kSegmentGenerators) print_entry(name, description);
  return kFine;
}

}  // namespace rb
