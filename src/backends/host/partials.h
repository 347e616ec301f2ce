#pragma once

#include <cstdint>
#include <span>

#include "backends/host/exact_totals.h"
#include "core/partial_format.h"
#include "core/strategy.h"

namespace rb::host {

// `exact`, with a partial in place of each answer.
const Strategy& real_partial_strategy();
// Makes a partial of each 64-bit sum in its input.
std::shared_ptr<Reducer> integer_partials(const PartialFormat& format, std::uint64_t outputs);

void write_partial(const PartialFormat& format, const ExactTotals& totals, std::int64_t* partial);

// Writes an answer for each output in `totals`, or none if it refuses one.
void finish_totals(const PartialFormat& format, std::span<const std::int64_t> totals,
                   std::uint64_t ddof, std::byte* out);

}  // namespace rb::host
