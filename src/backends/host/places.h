// Where the positions of some dimensions lie, when they are counted in C order. A place is a
// distance in elements from position 0.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "backends/host/shares.h"

namespace rb::host {

using Dimension = Geometry::Dimension;
using Dimensions = std::span<const Dimension>;

inline std::int64_t place_of(Dimensions dimensions, std::uint64_t index) {
  if (dimensions.empty()) return 0;
  std::uint64_t place = 0;  // wraps where strides are negative
  for (std::size_t k = dimensions.size() - 1; k > 0 && index > 0; --k) {
    place += index % dimensions[k].extent * dimensions[k].stride;
    index /= dimensions[k].extent;
  }
  return static_cast<std::int64_t>(place + index * dimensions[0].stride);
}

// Cuts `range` into runs along the last dimension, and calls visit(place, run) for each.
template <class Visit>
void for_each_run(Dimensions dimensions, Range range, const Visit& visit) {
  if (range.count == 0) return;
  if (dimensions.size() == 1) return visit(place_of(dimensions, range.first), range);
  const Dimension last = dimensions.back();
  std::uint64_t skipped = range.first % last.extent;
  const Range rows{range.first / last.extent, ceil_div(skipped + range.count, last.extent)};
  const Dimensions outer = dimensions.first(dimensions.size() - 1);
  std::int64_t row_place = 0;
  for (std::uint64_t row = 0, until_carry = 0; row < rows.count; ++row, --until_carry) {
    row_place += outer.back().stride;
    if (until_carry == 0) {  // dividing for every run would cost more than a short run does
      row_place = place_of(outer, rows.first + row);
      until_carry = outer.back().extent - (rows.first + row) % outer.back().extent;
    }
    const Range run{range.first, std::min(range.count, last.extent - skipped)};
    visit(row_place + static_cast<std::int64_t>(skipped) * last.stride, run);
    range = {range.first + run.count, range.count - run.count};
    skipped = 0;
  }
}

inline void list_places(Dimensions dimensions, Range range, std::int64_t* places) {
  const std::int64_t stride = dimensions.back().stride;
  for_each_run(dimensions, range, [&](std::int64_t place, Range run) {
    for (std::uint64_t i = 0; i < run.count; ++i, place += stride) *places++ = place;
  });
}

}  // namespace rb::host
