#include "inputs/fortran_order.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace rb {
namespace {

constexpr std::uint64_t kLeastBand = 1 << 20;
constexpr std::uint64_t kLargestBand = 128 << 20;
constexpr std::uint64_t kPasses = 16;
constexpr std::uint64_t kWindow = 256 << 10;
constexpr std::uint64_t kCheapGap = 4096;  // reading past this much costs less than a system call

// Copies `count` items. The steps are in items, and the size is a constant for speed.
template <std::size_t kBytes = 1>
void copy_items(std::size_t bytes, std::uint64_t count, const std::byte* from,
                std::uint64_t from_step, std::byte* to, std::uint64_t to_step) {
  if constexpr (kBytes < 16) {
    if (bytes != kBytes) return copy_items<2 * kBytes>(bytes, count, from, from_step, to, to_step);
  }
  for (std::uint64_t i = 0; i < count; ++i) {
    std::memcpy(to + i * to_step * kBytes, from + i * from_step * kBytes, kBytes);
  }
}

}  // namespace

FortranOrder::FortranOrder(FilePtr file, const ArrayLayout& layout)
    : file_(std::move(file)),
      start_(layout.start),
      count_(layout.count),
      item_bytes_(layout.encoding->bytes) {
  std::uint64_t step = 1;
  for (const auto length : layout.shape) {
    if (length > 1) axes_.push_back({length, step, count_ / step / length});
    step *= length;
  }
}

void FortranOrder::read(std::uint64_t first, std::span<std::byte> out) {
  if (out.size() == item_bytes_) return gather(first, out);
  while (!out.empty()) {
    if (first < band_first_ || first >= band_first_ + band_.size() / item_bytes_) {
      const auto bytes = std::clamp(count_ * item_bytes_ / kPasses, kLeastBand, kLargestBand);
      band_first_ = first;
      band_.resize(std::min(bytes / item_bytes_, count_ - first) * item_bytes_);
      gather(first, band_);
    }
    const auto held = std::span(band_).subspan((first - band_first_) * item_bytes_);
    const auto bytes = std::min(held.size(), out.size());
    std::memcpy(out.data(), held.data(), bytes);
    first += bytes / item_bytes_;
    out = out.subspan(bytes);
  }
  if (first == count_) band_ = std::vector<std::byte>();
}

// Cuts the range into boxes: part of one axis, and the whole of every later axis.
void FortranOrder::gather(std::uint64_t first, std::span<std::byte> out) {
  while (!out.empty()) {
    const std::uint64_t wanted = out.size() / item_bytes_;
    const auto index_on = [&](const Axis& axis) { return first / axis.order_step % axis.length; };
    const auto partial = std::ranges::find_if(axes_, [&](const Axis& axis) {
      return first % axis.order_step == 0 && axis.order_step <= wanted;
    });
    std::vector<Axis> box(partial, axes_.end());
    box[0].length = std::min(partial->length - index_on(*partial), wanted / partial->order_step);
    std::uint64_t corner = 0;
    for (const Axis& axis : axes_) corner += index_on(axis) * axis.file_step;
    const auto done = box[0].length * box[0].order_step;
    const bool is_slice = box[0].length == 1 && box.size() > 1;  // the next axis has longer runs
    gather_box(std::span(box).subspan(is_slice ? 1 : 0), corner, out.data());
    first += done;
    out = out.subspan(done * item_bytes_);
  }
}

// Visits the box in the file's order, one run along its first axis at a time, through a window.
void FortranOrder::gather_box(std::span<const Axis> box, std::uint64_t corner, std::byte* out) {
  const Axis& run = box[0];
  const std::uint64_t run_span = (run.length - 1) * run.file_step + 1;
  const auto is_cheap = [&](std::uint64_t gap) { return gap * item_bytes_ <= kCheapGap; };
  std::uint64_t reach = kWindow / item_bytes_;
  if (box.size() == 1 || !is_cheap(box[1].file_step - run_span)) reach = std::min(reach, run_span);
  if (!is_cheap(run.file_step)) reach = 1;

  std::vector<std::byte> window(reach * item_bytes_);
  std::uint64_t window_first = 0;
  std::uint64_t window_end = 0;
  std::vector<std::uint64_t> index(box.size());
  for (std::size_t axis = 0; axis < box.size();) {
    std::uint64_t from = corner;
    std::uint64_t to = 0;
    for (axis = 1; axis < box.size(); ++axis) {
      from += index[axis] * box[axis].file_step;
      to += index[axis] * box[axis].order_step;
    }
    for (std::uint64_t left = run.length; left > 0;) {
      if (from >= window_end) {
        window_first = from;
        window_end = std::min(from + reach, count_);
        file_->read(start_ + from * item_bytes_,
                    std::span(window).first((window_end - from) * item_bytes_));
      }
      const auto count = std::min(left, (window_end - from - 1) / run.file_step + 1);
      copy_items(item_bytes_, count, &window[(from - window_first) * item_bytes_], run.file_step,
                 out + to * item_bytes_, run.order_step);
      from += count * run.file_step;
      to += count * run.order_step;
      left -= count;
    }
    for (axis = 1; axis < box.size() && ++index[axis] == box[axis].length; ++axis) index[axis] = 0;
  }
}

}  // namespace rb
