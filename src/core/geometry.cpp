#include "reducebench/geometry.h"

#include <fmt/format.h>

#include "core/type.h"
#include "reducebench/errors.h"

namespace reducebench {
namespace {

using Dimensions = std::vector<Geometry::Dimension>;

// So that no count of bytes overflows.
std::uint64_t addressable(std::uint64_t count, std::uint64_t each) {
  if (each == 0 || count <= (std::uint64_t{1} << 56) / each) return count * each;
  throw UsageError("the geometry spans more than 2^56 elements");
}

std::uint64_t magnitude(std::int64_t stride) {
  return stride < 0 ? 0 - static_cast<std::uint64_t>(stride) : stride;
}

// Throws unless every element lies at x[0] or after it.
void require_within(const Dimensions& dimensions, std::uint64_t offset) {
  std::uint64_t span = 0;
  std::uint64_t behind = 0;
  for (const auto& [extent, stride] : dimensions) {
    if (extent == 0) return;
    const std::uint64_t reach = addressable(extent - 1, magnitude(stride));
    span = addressable(span + reach, 1);
    if (stride < 0) behind += reach;
  }
  if (behind <= addressable(offset, 1)) return;
  throw UsageError(fmt::format(
      "the negative strides reach {} elements back, so the offset must be at least that, not {}",
      behind, offset));
}

Dimensions merged(const Dimensions& dimensions) {
  Dimensions fewer;
  for (const auto& [extent, stride] : dimensions) {
    if (extent == 0) return {{0, 1}};
    if (extent == 1) continue;
    if (fewer.empty() || fewer.back().stride != stride * static_cast<std::int64_t>(extent)) {
      fewer.push_back({extent, stride});
    } else {
      fewer.back() = {fewer.back().extent * extent, stride};
    }
  }
  return fewer;
}

std::vector<bool> reduced_among(int rank, const std::vector<int>& axes) {
  std::vector<bool> is_reduced(rank);
  for (const int axis : axes) {
    if (axis < -rank || axis >= rank) {
      throw UsageError(fmt::format("an array of {} dimensions has no axis {}", rank, axis));
    }
    const int index = axis < 0 ? axis + rank : axis;
    if (is_reduced[index]) throw UsageError(fmt::format("axis {} is named twice", index));
    is_reduced[index] = true;
  }
  return is_reduced;
}

}  // namespace

Geometry::Geometry(std::uint64_t n, std::int64_t stride, std::uint64_t offset)
    : reduced_{{n, stride}}, offset_(offset) {
  addressable(n, std::max<std::uint64_t>(magnitude(stride), 1));
  require_within(reduced_, offset);
}

Geometry Geometry::along(const std::vector<std::uint64_t>& shape, int axis) {
  return over(shape, {axis});
}

Geometry Geometry::over(const std::vector<std::uint64_t>& shape, const std::vector<int>& axes,
                        const std::vector<std::int64_t>& strides, std::uint64_t offset) {
  if (!strides.empty() && strides.size() != shape.size()) {
    throw UsageError(fmt::format("an array of {} dimensions needs as many strides, not {}",
                                 shape.size(), strides.size()));
  }
  const auto is_reduced = reduced_among(static_cast<int>(shape.size()), axes);
  Dimensions all(shape.size());
  std::uint64_t count = 1;
  for (std::size_t k = shape.size(); k-- > 0;) {
    all[k] = {shape[k], strides.empty() ? static_cast<std::int64_t>(count) : strides[k]};
    count = addressable(count, std::max<std::uint64_t>(shape[k], 1));
  }
  require_within(all, offset);

  Dimensions kept;
  Dimensions reduced;
  for (std::size_t k = 0; k < all.size(); ++k) (is_reduced[k] ? reduced : kept).push_back(all[k]);
  Geometry geometry(1, 1, offset);
  geometry.kept_ = merged(kept);
  if (reduced = merged(reduced); !reduced.empty()) geometry.reduced_ = reduced;
  return geometry;
}

Geometry Geometry::segments(std::uint64_t n, std::uint64_t count, Type offsets) {
  if (!rb::is_integer(offsets)) {
    throw UsageError(fmt::format("offsets must be integers, not {}", rb::info(offsets).name));
  }
  Geometry geometry(n);
  geometry.kept_ = {{addressable(count, 1), 0}};
  geometry.offsets_type_ = offsets;
  return geometry;
}

std::uint64_t Geometry::outputs() const {
  std::uint64_t count = 1;
  for (const Dimension& dimension : kept_) count *= dimension.extent;
  return count;
}

}  // namespace reducebench
