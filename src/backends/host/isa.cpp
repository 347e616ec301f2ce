#include "backends/host/isa.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "core/made_once.h"
#include "core/names.h"
#include "core/text.h"

namespace rb::host {
namespace {

constexpr std::array<std::string_view, 4> kNames = {"portable", "neon", "avx2", "avx512"};

std::vector<std::string> available_names() {
  std::vector<std::string> names;
  for (const Isa isa : available_isas()) names.push_back(name_of(isa));
  return names;
}

}  // namespace

std::string name_of(Isa isa) { return std::string(kNames.at(static_cast<std::size_t>(isa))); }

const std::vector<Isa>& available_isas() {
  return made_once([] {
    std::vector<Isa> found = {Isa::portable};
    for (const auto& [isa, kernels] : vector_kernels()) found.insert(found.begin(), isa);
    return found;
  });
}

const Kernels& kernels_for(Isa isa) {
  if (isa == Isa::portable) return made_once([] { return Kernels(); });
  return *made_once([] { return vector_kernels(); }).at(isa);
}

Parameter isa_parameter() {
  auto candidates = available_names();
  if (candidates.size() > 1) candidates.pop_back();
  return {"ISA", "best", candidates,
          fmt::format("instruction set: best, {}", fmt::join(kNames, ", "))};
}

Isa chosen_isa(const Params& params) {
  const auto given = params.find("ISA");
  const std::string name = given == params.end() ? "best" : lower(given->second);
  if (name == "best") return available_isas().front();
  const auto* const known = std::ranges::find(kNames, name);
  if (known == kNames.end()) {
    throw UsageError(fmt::format("ISA={} is not an instruction set; use one of best, {}",
                                 printable(given->second), fmt::join(kNames, ", ")));
  }
  return static_cast<Isa>(known - kNames.begin());
}

std::optional<Skip> isa_refusal(const Params& params) {
  const Isa isa = chosen_isa(params);
  if (std::ranges::count(available_isas(), isa) > 0) return std::nullopt;
  if (highway_version().empty()) {
    return Skip{fmt::format("ISA={} needs Highway, which was not built in: install libhwy-dev "
                            "and rebuild",
                            name_of(isa)),
                Reason::not_built};
  }
  return Skip{fmt::format("this processor does not run {}; it runs {}", name_of(isa),
                          fmt::join(available_names(), ", "))};
}

}  // namespace rb::host
