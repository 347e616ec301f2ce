// Each share has its part of the elements and of the segments, so that neither can overload it. A
// giant, which is a segment too long for one thread, waits until all can work on it.
#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>

#include "backends/host/batch_reducer.h"
#include "core/thread_pool.h"

namespace rb::host {
namespace {

class SegmentReducer final : public BatchReducer {
 public:
  SegmentReducer(const Problem& problem, unsigned threads,
                 std::unique_ptr<const OutputReducer> alone,
                 std::unique_ptr<const LaneKernel> lanes)
      : BatchReducer(problem, threads, std::move(alone), std::move(lanes)),
        has_narrow_offsets_(info(*problem.geometry.offsets_type()).bytes == sizeof(std::uint32_t)),
        longest_unshared_(threads_ == 1 ? length_ : std::max(length_ / most_parts(), 2 * kLongRow)),
        giants_at_(workspace_bytes) {
    workspace_bytes += most_parts() * sizeof(std::uint64_t);
    if (!lanes_) return;
    one_segment_.emplace(problem.resized(length_), feed_->strip);
    scalars_ = layout_->type == problem.type ? 1 : 2;
    // Gathering a batch takes as many steps as its longest segment needs.
    longest_batched_ = feed_->converts ? kStageLength / 8 : kLongRow;
  }

 private:
  struct Giants {
    std::uint64_t* list;
    std::atomic<std::size_t> count = 0;
  };

  [[nodiscard]] std::uint64_t offset_at(const Call& call, std::uint64_t index) const {
    // None is negative, so their signedness does not matter.
    return has_narrow_offsets_ ? reinterpret_cast<const std::uint32_t*>(call.offsets)[index]
                               : reinterpret_cast<const std::uint64_t*>(call.offsets)[index];
  }

  [[nodiscard]] Range elements_of(const Call& call, std::uint64_t output) const override {
    return {offset_at(call, output), offset_at(call, output + 1) - offset_at(call, output)};
  }

  [[nodiscard]] Range in_scalars(Range range) const {
    return {range.first * scalars_, range.count * scalars_};
  }

  void reduce(const Call& call) const override {
    constexpr std::uint64_t kElementsPerSegment = 64;  // that cost as much as it does
    const std::uint64_t count = problem_.outputs();
    const auto cost_before = [&](std::uint64_t index) {
      return offset_at(call, index) - offset_at(call, 0) + index * kElementsPerSegment;
    };
    const std::uint64_t share_cost = ceil_div(cost_before(count), shares_);
    const auto first_of = [&](std::uint64_t share) {
      std::uint64_t index = 0;  // the number of segments that begin before the share
      for (std::uint64_t step = std::bit_floor(count); step > 0; step /= 2) {
        if (index + step <= count && cost_before(index + step - 1) < share * share_cost)
          index += step;
      }
      return index;
    };
    Giants giants{reinterpret_cast<std::uint64_t*>(call.workspace + giants_at_)};
    const auto work = [&](std::size_t share, unsigned thread) {
      const std::uint64_t step = lanes_ ? layout_->batch_size : kMostSegments;
      for (std::uint64_t k = first_of(share), end = first_of(share + 1); k < end; k += step) {
        const Range outputs{k, std::min(step, end - k)};
        if (!lanes_ || !reduce_short(call, outputs, thread))
          reduce_others(call, outputs, giants, thread);
      }
    };
    parallel_for(shares_, threads_, std::cref(work));
    for (const std::uint64_t giant : std::span(giants.list, giants.count)) {
      if (lanes_) {
        reduce_in_parts(call, *one_segment_, most_parts(), in_scalars(elements_of(call, giant)),
                        giant);
      } else {
        reduce_alone(call, giant, kAllThreads);
      }
    }
  }

  // Reduces as one batch those that are neither empty nor long. Returns whether that was all.
  bool reduce_short(const Call& call, Range outputs, unsigned thread) const {
    std::array<std::int64_t, kMostSegments> starts;
    std::array<std::int64_t, kMostSegments> lengths;
    std::array<double, kMostSegments> counts{};
    Runs runs{{}, outputs.count, 0, 0, starts.data(), lengths.data()};
    bool is_all = true;
    for (std::size_t k = 0; k < outputs.count; ++k) {
      const Range range = elements_of(call, outputs.first + k);
      starts[k] = static_cast<std::int64_t>(in_scalars(range).first);
      lengths[k] =
          range.count > longest_batched_ ? 0 : static_cast<std::int64_t>(in_scalars(range).count);
      counts[k] = static_cast<double>(lengths[k]);
      runs.length = std::max(runs.length, lengths[k]);
      is_all &= lengths[k] > 0;
    }
    finish(call, outputs, walker_of(call, thread).totals_of(runs), {0, counts.data()}, thread);
    return is_all;
  }

  void reduce_others(const Call& call, Range outputs, Giants& giants, unsigned thread) const {
    const std::byte* of_nothing = nullptr;  // the answer, once an empty segment has it
    for (std::uint64_t k = outputs.first; k < outputs.first + outputs.count; ++k) {
      const Range range = elements_of(call, k);
      if (range.count == 0 && of_nothing != nullptr) {
        std::memcpy(call.out + k * answer_bytes_, of_nothing, answer_bytes_);
      } else if (range.count > longest_unshared_) {
        giants.list[giants.count++] = k;
      } else if (range.count == 0 || !lanes_) {
        reduce_alone(call, k, thread);
        if (range.count == 0) of_nothing = call.out + k * answer_bytes_;
      } else if (range.count > longest_batched_) {
        const auto [first, length] = in_scalars(range);
        const Totals totals =
            walker_of(call, thread)
                .totals_of(*one_segment_, {0, 1}, {0, length}, static_cast<std::int64_t>(first));
        finish(call, {k, 1}, totals, {static_cast<double>(length)}, thread);
      }
    }
  }

  bool has_narrow_offsets_;
  std::uint64_t longest_unshared_;  // fewer than most_parts() segments can be longer
  std::uint64_t giants_at_;         // in the workspace
  std::optional<Layout> one_segment_;
  std::uint64_t scalars_ = 1;  // that the lanes take from each element
  std::uint64_t longest_batched_ = 0;
};

}  // namespace

std::shared_ptr<Reducer> segment_reducer(const Problem& problem, unsigned threads,
                                         std::unique_ptr<const OutputReducer> alone,
                                         std::unique_ptr<const LaneKernel> lanes) {
  return std::make_shared<SegmentReducer>(problem, threads, std::move(alone), std::move(lanes));
}

}  // namespace rb::host
