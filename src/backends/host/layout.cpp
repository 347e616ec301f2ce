#include "backends/host/layout.h"

#include <algorithm>
#include <cstdlib>

namespace rb::host {
namespace {

constexpr std::uint64_t kBandedElements = 1 << 16;  // in a batch
// In a batch. It is small, so that the prefetches of the next are in flight while it is added up.
constexpr std::uint64_t kTransposedBytes = 4096;

// A dimension that repeats one element is best walked last, so it counts as the farthest.
std::uint64_t distance(const Dimension& dimension) {
  return static_cast<std::uint64_t>(std::abs(dimension.stride)) - 1;
}

std::int64_t reach(const Dimension& dimension) {
  return static_cast<std::int64_t>(dimension.extent) * dimension.stride;
}

}  // namespace

Layout::Layout(const Problem& problem, std::uint64_t strip)
    : type(problem.type),
      offset(static_cast<std::int64_t>(problem.offset())),
      reduced(problem.geometry.reduced()),
      kept(problem.geometry.kept()),
      outputs(problem.outputs()) {
  const bool ordered = info(problem.op).family == Family::position;
  if (is_complex(type) && !ordered) {
    type = scalar_of(type);
    offset *= 2;
    for (Dimension& dimension : kept) dimension.stride *= 2;
    for (Dimension& dimension : reduced) dimension.stride *= 2;
    reduced.push_back({2, 1});
  }
  if (!ordered) sort_reduced();
  for (const Dimension& dimension : reduced) length *= dimension.extent;

  const bool segments = problem.form() == Form::segments;
  if (kept.empty()) kept = {{1, 0}};
  if (!segments && turn_across()) {
    walk = Walk::across;
    period = kept.back().extent;
    batch_size = round_up(ceil_div(period, ceil_div(period, strip)), kMostLanes);
  } else {
    const std::uint64_t typical = std::max<std::uint64_t>(segments ? length / outputs : length, 1);
    if (!segments && length < kShortRow && outputs > 1) walk = Walk::transposed;
    period = outputs;
    std::uint64_t elements = segments ? kStageLength / 2 : kStageLength;  // fits on the stage
    if (walk == Walk::transposed) elements = kTransposedBytes / info(lane_type(problem)).bytes;
    batch_size = std::clamp<std::uint64_t>(elements / typical / kMostLanes * kMostLanes, kMostLanes,
                                           segments ? kMostSegments : kMostRows);
    // Rows that need no stage can make long streams, as long as the threads get many batches.
    const bool is_in_place = !segments && walk == Walk::along && type == lane_type(problem) &&
                             kept.size() == 1 && reduced.size() == 1 && reduced[0].stride == 1;
    const std::uint64_t banded = std::min({kMostRows, kBandedElements / typical, outputs / 64});
    if (is_in_place && banded >= kBandedRows) batch_size = banded / kBandedRows * kBandedRows;
  }
  batches_per_period = ceil_div(period, batch_size);
}

// Puts the elements of an output in the order of their addresses.
void Layout::sort_reduced() {
  for (Dimension& dimension : reduced) {
    if (dimension.stride >= 0) continue;
    offset += reach(dimension) - dimension.stride;
    dimension.stride = -dimension.stride;
  }
  std::ranges::sort(reduced, std::greater(), distance);
  for (std::size_t k = reduced.size() - 1; k > 0; --k) {
    if (reduced[k - 1].stride != reach(reduced[k])) continue;
    reduced[k - 1] = {reduced[k - 1].extent * reduced[k].extent, reduced[k].stride};
    reduced.erase(reduced.begin() + static_cast<std::ptrdiff_t>(k));
  }
}

// If it pays to walk across, makes the dimension for the lanes the last that is kept.
bool Layout::turn_across() {
  constexpr std::uint64_t kLeastMatrix = 128;
  const Dimension inner = reduced.back();
  const auto side = std::ranges::min_element(kept, {}, distance);
  const bool is_matrix =
      reach(*side) == inner.stride && side->extent * inner.extent >= kLeastMatrix;
  const bool is_nearer = length == 1 || distance(*side) < distance(inner);
  if (!is_nearer || (side->extent < kMostLanes && !is_matrix)) {
    if (inner.extent >= kLongRow) kept.push_back({1, inner.stride});
    return inner.extent >= kLongRow;
  }
  if (side + 1 == kept.end()) return true;
  stored = kept;
  std::int64_t stride = 1;
  for (std::size_t k = stored.size(); k-- > 0; stride = reach(stored[k])) stored[k].stride = stride;
  const auto moved = stored.begin() + (side - kept.begin());
  std::rotate(moved, moved + 1, stored.end());
  std::rotate(side, side + 1, kept.end());
  return true;
}

}  // namespace rb::host
