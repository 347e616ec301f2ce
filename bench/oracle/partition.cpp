#include "oracle/partition.h"

#include <algorithm>
#include <utility>

#include "inputs/scalar.h"

namespace rb {

Partition::Partition(const Problem& problem, SourcePtr offsets)
    : outputs_(problem.outputs()),
      longest_(offsets ? 0 : problem.length()),
      width_(problem.width()),
      offsets_(std::move(offsets)) {
  constexpr std::uint64_t kPiece = 64 * kLandmarkStep;
  for (std::uint64_t first = 0; offsets_ && first < outputs_; first += kPiece) {
    const auto some = cuts(first, std::min(kPiece, outputs_ - first));
    digest_.add(std::as_bytes(std::span(some)));
    for (std::size_t k = 0; k + 1 < some.size(); ++k) {
      longest_ = std::max(longest_, some[k + 1] - some[k]);
      if (k % kLandmarkStep == 0) landmarks_.push_back(some[k]);
    }
  }
}

std::vector<std::uint64_t> Partition::cuts(std::uint64_t first, std::uint64_t count) const {
  std::vector<std::uint64_t> found(count + 1);
  if (!offsets_) {
    for (std::uint64_t k = 0; k <= count; ++k) found[k] = (first + k) * longest_;
    return found;
  }
  const std::size_t width = info(offsets_->type()).bytes;
  const auto bytes = std::as_writable_bytes(std::span(found)).first(found.size() * width);
  offsets_->read(first, bytes);
  // From the last down, so that none is overwritten before it is widened.
  for (std::size_t k = width == 4 ? found.size() : 0; k-- > 0;)
    found[k] = load<std::uint32_t>(bytes.data(), k);
  return found;
}

SourcePtr Partition::elements_of(const SourcePtr& array, std::uint64_t output) const {
  if (width_ > 1) return slice(strided(array, width_, start_of(output)), 0, longest_);
  const auto ends = cuts(output, 1);
  return slice(array, ends[0], ends[1] - ends[0]);
}

void Partition::locate(std::uint64_t first, std::span<Place> places) const {
  if (offsets_) return locate_in_segments(first, places);
  std::uint64_t column = first % width_;
  std::uint64_t row = first / width_ % longest_;
  std::uint64_t earlier = first / width_ / longest_ * width_;  // the outputs of earlier matrices
  for (Place& place : places) {
    place = {earlier + column, row, longest_};
    if (++column < width_) continue;
    column = 0;
    if (++row < longest_) continue;
    row = 0;
    earlier += width_;
  }
}

void Partition::locate_in_segments(std::uint64_t first, std::span<Place> places) const {
  std::ranges::fill(places, Place{outputs_, 0, 1});
  const std::uint64_t end = first + places.size();
  const auto passed = std::ranges::upper_bound(landmarks_, first) - landmarks_.begin();
  for (std::size_t mark = std::max<std::ptrdiff_t>(passed, 1) - 1;
       mark < landmarks_.size() && landmarks_[mark] < end; ++mark) {
    const std::uint64_t output = mark * kLandmarkStep;
    const auto some = cuts(output, std::min(kLandmarkStep, outputs_ - output));
    for (std::size_t k = 0; k + 1 < some.size(); ++k) {
      for (auto at = std::max(some[k], first); at < std::min(some[k + 1], end); ++at)
        places[at - first] = {output + k, at - some[k], some[k + 1] - some[k]};
    }
  }
}

}  // namespace rb
