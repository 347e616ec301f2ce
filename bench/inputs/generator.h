#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/problem.h"
#include "inputs/source.h"

namespace rb {

enum class Distribution { uniform, normal, ones, sequence, wide, cancel };

struct Generator {
  Distribution id;
  std::string_view name;
  std::string_view description;
};

inline constexpr auto kGenerators = std::to_array<Generator>({
    {Distribution::uniform, "uniform", "uniform in [0, 1); integers over their whole range"},
    {Distribution::normal, "normal", "standard normal"},
    {Distribution::ones, "ones", "every element is 1"},
    {Distribution::sequence, "sequence", "1, 2, ... n"},
    {Distribution::wide, "wide", "both signs, exponents over most of the type's range"},
    {Distribution::cancel, "cancel",
     "terms that cancel within each output, but for a tiny remainder"},
});

constexpr const Generator& info(Distribution distribution) {
  return kGenerators.at(static_cast<std::size_t>(distribution));
}

// Why this data makes no sense for the problem, if it does not.
std::optional<std::string> why_not_generated(Distribution distribution, const Problem& problem);

// The problem's n elements in memory order, with the same bits on every machine and at every stride
// and offset. `offsets` are those of its segments, and are passed on.
Sources generate(Distribution distribution, const Problem& problem, std::uint64_t seed,
                 const SourcePtr& offsets = nullptr);

}  // namespace rb
