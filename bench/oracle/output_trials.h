#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/problem.h"
#include "inputs/source.h"
#include "oracle/markers.h"
#include "oracle/oracle.h"
#include "oracle/partition.h"

namespace rb {

// An input for several outputs. None of them depends on the order of operations, beyond the slack,
// so the oracle's answers are the only right ones.
struct OutputsTrial {
  std::string description;  // completes "on ..."
  Sources sources;
  Slack slack{};
  NarrowType rounded{};  // the true answers are first rounded to this

  // The first of these outputs that is not right, if any.
  [[nodiscard]] std::optional<std::size_t> first_miss(std::span<const Expected> truths,
                                                      const std::byte* got) const;
};

// The most searching comes first. With a `spacing`, some output also has its winner in every run of
// that many of its elements. The sources hold no offsets, and refer to `partition`.
std::vector<OutputsTrial> trials_for(const Problem& problem, const Partition& partition,
                                     std::uint64_t seed, std::uint64_t spacing = 0,
                                     NarrowType narrow = {});

}  // namespace rb
