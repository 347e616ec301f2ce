#include "backends/host/walker.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace rb::host {
namespace {

// A narrower matrix is viewed as one whose rows each hold several of its own.
constexpr std::size_t kLeastWidth = 512;
constexpr auto kOverrun = static_cast<std::int64_t>(kMostLanes);

template <class Array>
std::byte* bytes_of(Array& array) {
  return reinterpret_cast<std::byte*>(array.data());
}

bool is_nan(const std::byte* real, std::size_t width) {
  float narrow = 0;
  double wide = 0;
  if (width == sizeof narrow) std::memcpy(&narrow, real, sizeof narrow);
  if (width == sizeof wide) std::memcpy(&wide, real, sizeof wide);
  return std::isnan(narrow) || std::isnan(wide);
}

std::int64_t times(std::uint64_t count, std::int64_t stride) {
  return static_cast<std::int64_t>(count) * stride;
}

}  // namespace

Feed::Feed(const Problem& problem, const LaneKernel& lanes, Type stored)
    : kernel(lanes),
      gather(gather_for(stored, lane_type(problem))),
      converts(stored != lane_type(problem)),
      skips_nan(info(problem.op).skips_nan()),
      stored_bytes(static_cast<std::int64_t>(info(stored).bytes)),
      lane_bytes(static_cast<std::int64_t>(info(lane_type(problem)).bytes)),
      limit(static_cast<std::int64_t>(problem.extent() * info(problem.type).bytes) / stored_bytes),
      strip(strip_for(lanes)) {
  if (stored == Type::f16 && lane_type(problem) == Type::f32)
    gather.strided = lanes.traits().gather_f16;
}

std::uint64_t Feed::strip_for(const LaneKernel& lanes) {
  const std::size_t each = lanes.traits().fields * lanes.traits().lane_bytes;
  return std::min(Walker::kMostStrip, std::bit_floor(Walker::kTotalsBytes / each));
}

Totals Walker::totals_of(const Layout& layout, Range outputs, Range elements, std::int64_t shift) {
  const std::int64_t offset = layout.offset + shift;
  if (layout.walk == Walk::transposed) return transposed(layout, outputs, offset);
  if (layout.walk == Walk::across) {
    return across(layout, offset + place_of(layout.kept, outputs.first), outputs.count, elements);
  }
  return along(layout, offset, outputs, elements);
}

Totals Walker::totals_of(Runs runs) {
  if (needs_origins(runs, can_read(runs, 0, 1))) {
    constexpr std::array kContiguous = {Dimension{0, 1}};
    for (std::size_t k = 0; k < runs.count; ++k)
      choose_origin(k, runs.starts[k], kContiguous, runs.lengths[k]);
    runs.origins = origin(0);
  }
  Cascade cascade = cascade_for(runs.count);
  add_runs(runs, 0, 1, cascade);
  return cascade.collapse(runs.count).totals;
}

Totals Walker::across(const Layout& layout, std::int64_t corner, std::size_t width,
                      Range elements) {
  const Dimension inner = layout.reduced.back();
  const std::int64_t stride = layout.kept.back().stride;
  std::uint64_t folded = 1;  // the matrix's own rows in each row of the view
  while (times(width, stride) == inner.stride && folded * width < kLeastWidth &&
         2 * folded * kRowsAtOnce <= std::min(inner.extent, elements.count)) {
    folded *= 2;
  }
  if (feed_.kernel.traits().takes_origins) {
    feed_.gather.strided(origin(0), x_ + corner * feed_.stored_bytes, stride, width);
    for (std::size_t k = 0; feed_.skips_nan && k < width; ++k) {
      choose_origin(k, corner + times(k, stride), layout.reduced, layout.length);
    }
    for (std::size_t done = width; done < folded * width; done *= 2) {
      std::copy(origin(0), origin(done), origin(done));
    }
  }

  // The view is halved until it is the matrix. Each view takes the rows that filled no wider one.
  Cascade cascade = cascade_for(folded * width);
  for (std::uint64_t fold = folded;; fold /= 2) {
    for_each_run(layout.reduced, elements, [&](std::int64_t place, Range run) {
      const std::uint64_t left = fold == folded ? run.count : run.count & (2 * fold - 1);
      const std::uint64_t done = run.count - left;
      add_in_streams(
          {corner + place + times(done, inner.stride), run.first + done,
           left >> std::countr_zero(fold), times(fold, inner.stride), fold, fold * width, stride},
          cascade);
    });
    const auto [totals, is_empty, spare] = cascade.collapse(fold * width);
    if (fold == 1) return totals;
    const std::size_t half = fold / 2 * width;
    if (!is_empty)
      feed_.kernel.merge(totals, feed_.kernel.from_output(totals, half), half, fold / 2);
  }
}

// Each call takes one row from each of several bands, so that each band is read as one stream.
void Walker::add_in_streams(const Rows& rows, Cascade& cascade) {
  // An odd number, since streams that lie a power of two apart meet in the same cache sets.
  const std::uint64_t band = rows.count < 2 * kRowsAtOnce ? 0 : (rows.count / kRowsAtOnce - 1) | 1;
  const auto add = [&](std::uint64_t first, std::uint64_t count, std::uint64_t step) {
    add_rows({rows.place + times(first, rows.pitch), rows.first_index + first * rows.index_step,
              count, times(step, rows.pitch), step * rows.index_step, rows.width, rows.stride},
             cascade.next(rows.width));
  };
  for (std::uint64_t row = 0; row < band; ++row) add(row, kRowsAtOnce, band);
  for (std::uint64_t row = band * kRowsAtOnce; row < rows.count; row += kRowsAtOnce) {
    add(row, std::min(kRowsAtOnce, rows.count - row), 1);
  }
}

void Walker::add_rows(const Rows& rows, Target target) {
  const std::int64_t first = rows.place * feed_.stored_bytes;
  Block block{{nullptr, nullptr, origin(0), rows.first_index},
              rows.count,
              rows.width,
              rows.pitch,
              rows.index_step};
  block.ahead = lane_prefetch_distance(kRowsAtOnce);
  const std::int64_t last_row =
      rows.place + std::max<std::int64_t>(times(rows.count - 1, rows.pitch), 0);
  if (!feed_.converts && rows.stride == 1 &&
      last_row + times(round_up(rows.width, kMostLanes), 1) <= feed_.limit) {
    block.x = x_ + first;
    block.y = y_ + first;
    return feed_.kernel.across(block, target);
  }
  constexpr std::size_t kStageWidth = kStageLength / kRowsAtOnce;
  for (std::size_t column = 0; column < rows.width; column += kStageWidth) {
    block.width = std::min(kStageWidth, rows.width - column);
    block.pitch = times(block.width, 1);
    block.origins = origin(column);
    stage(block, [&](std::byte* to, const std::byte* input) {
      for (std::uint64_t row = 0; row < rows.count; ++row) {
        const std::int64_t place = times(row, rows.pitch) + times(column, rows.stride);
        feed_.gather.strided(to + times(row, block.pitch) * feed_.lane_bytes,
                             input + first + place * feed_.stored_bytes, rows.stride, block.width);
      }
    });
    feed_.kernel.across(
        block, {feed_.kernel.from_output(target.totals, column), target.fresh, target.spare});
  }
}

Totals Walker::along(const Layout& layout, std::int64_t offset, Range outputs, Range elements) {
  const Dimension inner = layout.reduced.back();
  Runs runs{{}, outputs.count, times(elements.count, 1), layout.kept[0].stride};
  if (layout.kept.size() == 1) {
    offset += times(outputs.first, runs.pitch);
  } else {
    list_places(layout.kept, outputs, scratch_.starts.data());
    runs.starts = scratch_.starts.data();
  }
  const bool is_one_run = elements.count == inner.extent && layout.reduced.size() == 1;
  const bool is_one_call = is_one_run && can_read(runs, offset, inner.stride);
  if (needs_origins(runs, is_one_call)) {
    for (std::size_t k = 0; k < runs.count; ++k) {
      choose_origin(k, offset + runs.start_of(k), layout.reduced, layout.length);
    }
    runs.origins = origin(0);
  }
  if (is_one_call && runs.starts == nullptr && runs.count % kBandedRows == 0)
    return along_in_bands(runs, offset);
  Cascade cascade = cascade_for(runs.count);
  if (layout.reduced.size() > 1 && inner.extent < kShortRow) {
    add_scattered(runs, offset, layout.reduced, elements, cascade);
  } else {
    for_each_run(layout.reduced, elements, [&](std::int64_t place, Range run) {
      runs.first_index = run.first;
      runs.length = times(run.count, 1);
      add_runs(runs, offset + place, inner.stride, cascade);
    });
  }
  return cascade.collapse(runs.count).totals;
}

// One stream of short rows would keep too few cache misses in flight.
Totals Walker::along_in_bands(Runs runs, std::int64_t place) {
  const LaneKernel::Traits& traits = feed_.kernel.traits();
  const std::size_t band = runs.count / traits.together;
  runs.band = times(band, 1);
  Cascade cascade = cascade_for(runs.count);
  add_runs(runs, place, 1, cascade);
  const auto [mixed, is_empty, sorted] = cascade.collapse(runs.count);
  for (std::size_t field = 0; field < traits.fields; ++field) {
    traits.transpose_fields(sorted.first + field * sorted.pitch, band,
                            mixed.first + field * mixed.pitch, band, traits.together);
  }
  return sorted;
}

// Element i of run k is at place + start_of(k) + i * stride.
bool Walker::can_read(const Runs& runs, std::int64_t place, std::int64_t stride) const {
  if (feed_.converts || stride != 1) return false;
  std::size_t last = runs.pitch < 0 ? 0 : runs.count - 1;  // which holds for segments too
  if (runs.starts != nullptr && runs.lengths == nullptr) {
    last = std::max_element(runs.starts, runs.starts + runs.count) - runs.starts;
  }
  return place + runs.start_of(last) + runs.length_of(last) + kOverrun <= feed_.limit;
}

void Walker::add_runs(Runs runs, std::int64_t place, std::int64_t stride, Cascade& cascade) {
  if (can_read(runs, place, stride)) {
    runs.x = x_ + place * feed_.stored_bytes;
    runs.y = y_ + place * feed_.stored_bytes;
    runs.ahead = lane_prefetch_distance(kStreams);
    return feed_.kernel.along(runs, cascade.next(runs.count));
  }
  // Runs that follow each other, and fit on the stage, are gathered as one.
  const std::int64_t first = runs.start_of(0);
  const std::int64_t span = runs.start_of(runs.count - 1) + runs.length_of(runs.count - 1) - first;
  const bool is_dense =
      runs.lengths != nullptr || (runs.starts == nullptr && runs.pitch == runs.length);
  if (is_dense && stride == 1 && span <= times(kStageLength, 1)) {
    stage(runs, [&](std::byte* to, const std::byte* input) {
      feed_.gather.strided(to, input + (place + first) * feed_.stored_bytes, 1, span);
    });
    if (runs.starts != nullptr) {
      for (std::size_t k = 0; k < runs.count; ++k) scratch_.starts[k] = runs.starts[k] - first;
      runs.starts = scratch_.starts.data();
    }
    return feed_.kernel.along(runs, cascade.next(runs.count));
  }
  const std::int64_t step =
      std::clamp<std::int64_t>(runs.length, 1, times(kStageLength / runs.count, 1));
  for (std::int64_t done = 0; done == 0 || done < runs.length; done += step) {
    Runs part{{nullptr, nullptr, runs.origins, runs.first_index + done},
              runs.count,
              std::min(step, runs.length - done),
              step};
    if (runs.lengths != nullptr) {
      for (std::size_t k = 0; k < runs.count; ++k) {
        scratch_.lengths[k] = std::clamp<std::int64_t>(runs.lengths[k] - done, 0, step);
      }
      part.lengths = scratch_.lengths.data();
    }
    stage(part, [&](std::byte* to, const std::byte* input) {
      for (std::size_t k = 0; k < runs.count; ++k) {
        const std::int64_t length = part.length_of(k);
        if (length == 0) continue;
        feed_.gather.strided(
            to + part.start_of(k) * feed_.lane_bytes,
            input + (place + runs.start_of(k) + done * stride) * feed_.stored_bytes, stride,
            length);
      }
    });
    feed_.kernel.along(part, cascade.next(runs.count));
  }
}

// For outputs whose runs are too short to take one at a time.
void Walker::add_scattered(const Runs& runs, std::int64_t place, Dimensions reduced, Range elements,
                           Cascade& cascade) {
  const std::uint64_t step = kStageLength / runs.count;
  for (std::uint64_t done = 0; done < elements.count; done += step) {
    const Range range{elements.first + done, std::min(step, elements.count - done)};
    list_places(reduced, range, scratch_.places.data());
    const std::int64_t length = times(range.count, 1);
    Runs part{{nullptr, nullptr, runs.origins, range.first}, runs.count, length, length};
    stage(part, [&](std::byte* to, const std::byte* input) {
      for (std::size_t k = 0; k < runs.count; ++k) {
        feed_.gather.listed(to + part.start_of(k) * feed_.lane_bytes,
                            input + (place + runs.start_of(k)) * feed_.stored_bytes,
                            scratch_.places.data(), range.count);
      }
    });
    feed_.kernel.along(part, cascade.next(runs.count));
  }
}

Totals Walker::transposed(const Layout& layout, Range outputs, std::int64_t offset) {
  const std::size_t pitch = round_up(outputs.count, kMostLanes);
  const std::int64_t length = times(layout.length, 1);
  const std::int64_t corner = offset + place_of(layout.kept, outputs.first);
  const bool is_rows = layout.kept.size() == 1 && layout.kept[0].stride == length &&
                       layout.reduced.size() == 1 && layout.reduced[0].stride == 1;
  Block block{{}, layout.length, outputs.count, times(pitch, 1), 1};
  if (is_rows) {
    stage(block, [&](std::byte* to, const std::byte* input) {
      const std::byte* rows = input + corner * feed_.stored_bytes;
      if (feed_.converts || corner + times(pitch, length) + kOverrun > feed_.limit) {
        feed_.gather.strided(bytes_of(scratch_.stages[2]), rows, 1, outputs.count * length);
        rows = bytes_of(scratch_.stages[2]);
      }
      feed_.kernel.traits().transpose_elements(to, pitch, rows, pitch, layout.length);
    });
  } else {
    list_places(layout.kept, outputs, scratch_.starts.data());
    list_places(layout.reduced, {0, layout.length}, scratch_.places.data());
    stage(block, [&](std::byte* to, const std::byte* input) {
      for (std::int64_t row = 0; row < length; ++row) {
        feed_.gather.listed(to + row * block.pitch * feed_.lane_bytes,
                            input + (offset + scratch_.places[row]) * feed_.stored_bytes,
                            scratch_.starts.data(), outputs.count);
      }
    });
  }
  const Target target = cascade_for(outputs.count).next(outputs.count);
  feed_.kernel.across(block, target);
  return target.totals;
}

Cascade Walker::cascade_for(std::size_t outputs) const {
  const std::size_t pitch =
      (round_up(outputs, kMostLanes) + kMostLanes) * feed_.kernel.traits().lane_bytes;
  return {feed_.kernel,
          {scratch_.totals[0].data(), pitch},
          {scratch_.totals[1].data(), pitch},
          {scratch_.totals[2].data(), pitch}};
}

std::byte* Walker::origin(std::size_t output) const {
  return bytes_of(scratch_.origins) + output * feed_.lane_bytes;
}

// A kernel that gets all of an output in one call takes its first element. If that is NaN it takes
// zero, and may leave the output in doubt, which only a short one can afford.
bool Walker::needs_origins(const Runs& runs, bool is_one_call) const {
  constexpr std::int64_t kLongestToRisk = 512;
  return feed_.kernel.traits().takes_origins &&
         (!is_one_call || (feed_.skips_nan && runs.length > kLongestToRisk));
}

// The first element that is not NaN, if one comes early. Every part of an output finds the same.
void Walker::choose_origin(std::size_t output, std::int64_t place, Dimensions reduced,
                           std::uint64_t length) const {
  constexpr std::uint64_t kMostTries = 16;
  for (std::uint64_t i = 0; i < std::min(length, kMostTries); ++i) {
    const std::byte* element = x_ + (place + place_of(reduced, i)) * feed_.stored_bytes;
    feed_.gather.strided(origin(output), element, 0, 1);
    if (!feed_.skips_nan || !is_nan(origin(output), feed_.lane_bytes)) return;
  }
}

template <class Fill>
void Walker::stage(Elements& elements, const Fill& fill) const {
  elements.x = elements.y = bytes_of(scratch_.stages[0]);
  fill(bytes_of(scratch_.stages[0]), x_);
  if (y_ == x_) return;
  elements.y = bytes_of(scratch_.stages[1]);
  fill(bytes_of(scratch_.stages[1]), y_);
}

}  // namespace rb::host
