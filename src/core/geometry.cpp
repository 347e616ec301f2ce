#include "reducebench/geometry.h"

#include <fmt/format.h>

#include "reducebench/errors.h"

namespace reducebench {
namespace {

// So that no count of bytes overflows.
void require_addressable(std::uint64_t count, std::uint64_t each) {
  if (each == 0 || count <= (std::uint64_t{1} << 56) / each) return;
  throw UsageError("the geometry spans more than 2^56 elements");
}

}  // namespace

Geometry::Geometry(std::uint64_t n, std::int64_t stride, std::uint64_t offset)
    : reduced_{{n, stride}}, offset_(offset) {
  require_addressable(n, stride < 0 ? 0 - static_cast<std::uint64_t>(stride) : stride);
  require_addressable(offset, 1);
}

Geometry Geometry::along(const std::vector<std::uint64_t>& shape, int axis) {
  const int rank = static_cast<int>(shape.size());
  if (axis < -rank || axis >= rank) {
    throw UsageError(fmt::format("an array of {} dimensions has no axis {}", rank, axis));
  }
  const int reduced = axis < 0 ? axis + rank : axis;
  std::uint64_t outer = 1;
  std::uint64_t inner = 1;
  for (int k = 0; k < rank; ++k) {
    if (k == reduced) continue;
    require_addressable(outer * inner, shape[k]);
    (k < reduced ? outer : inner) *= shape[k];
  }
  require_addressable(outer * inner, shape[reduced]);

  Geometry geometry(shape[reduced], static_cast<std::int64_t>(inner));
  const auto outer_stride = static_cast<std::int64_t>(shape[reduced] * inner);
  if (outer != 1) geometry.kept_.push_back({outer, outer_stride});
  if (inner != 1) geometry.kept_.push_back({inner, 1});
  return geometry;
}

std::uint64_t Geometry::outputs() const {
  std::uint64_t count = 1;
  for (const Dimension& dimension : kept_) count *= dimension.extent;
  return count;
}

}  // namespace reducebench
