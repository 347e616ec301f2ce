#include "backends/host/reader.h"

#include "backends/host/terms.h"

namespace rb::host {
namespace {

template <class T>
std::uint64_t zero_nans(std::span<std::byte> bytes) {
  std::uint64_t count = 0;
  for (T& element : std::span(reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T))) {
    const bool missing = std::isnan(widened(element));
    element = missing ? T{} : element;
    count += missing ? 1 : 0;
  }
  return count;
}

}  // namespace

Reader::Reader(const Problem& problem, const ReadAs& how)
    : dimensions_(problem.geometry.reduced()),
      stored_width_(static_cast<std::int64_t>(info(problem.type).bytes)),
      width_(info(how.type).bytes),
      line_length_(kLineBytes / width_),
      piece_length_(kPieceBytes / width_) {
  if (how.nan_as_zero) {
    zero_nans_ =
        visit_real_sum(Term::element, how.type, []<Term, class T>() { return &zero_nans<T>; });
  }
  const bool contiguous = dimensions_.size() == 1 && dimensions_[0].stride == 1;
  if (!contiguous || how.type != problem.type || how.nan_as_zero) {
    gather_ = gather_for(problem.type, how.type).strided;
  }
}

Piece Reader::gathered(Range range, Slot& slot) const {
  const bool two_arrays = y_ != x_;
  const std::int64_t stride = dimensions_.back().stride;
  for_each_run(dimensions_, range, [&](std::int64_t place, Range run) {
    const std::size_t at = (run.first - range.first) * width_;
    gather_(&slot.x[at], x_ + place * stored_width_, stride, run.count);
    if (two_arrays) gather_(&slot.y[at], y_ + place * stored_width_, stride, run.count);
  });
  const std::size_t bytes = range.count * width_;
  if (zero_nans_ != nullptr) nans_ += zero_nans_({slot.x.data(), bytes});
  return {slot.x.data(), two_arrays ? slot.y.data() : slot.x.data(), bytes, range.first};
}

}  // namespace rb::host
