// Shares the outputs of a problem among threads. Many outputs are shared out in batches; a few long
// ones are cut into parts, whose totals are merged in order.
#include <algorithm>
#include <atomic>
#include <cstring>
#include <optional>
#include <ranges>

#include "backends/host/host_reducer.h"
#include "backends/host/output_reducer.h"
#include "backends/host/walker.h"
#include "core/thread_pool.h"

namespace rb::host {
namespace {

// With fewer batches than this for each thread, they are cut.
constexpr std::uint64_t kPartsPerThread = 4;
constexpr std::uint64_t kLeastShareBytes = 128 << 10;

class WholeReducer final : public HostReducer {
 public:
  WholeReducer(const Problem& problem, unsigned threads, std::unique_ptr<const OutputReducer> alone)
      : HostReducer(problem), n_(problem.n()), threads_(threads), alone_(std::move(alone)) {
    workspace_bytes = alone_->workspace_bytes(threads);
  }

 private:
  Value reduce(const std::byte* x, const std::byte* y, std::byte* workspace) const override {
    return alone_->reduce(x, y, n_, threads_, workspace);
  }

  std::uint64_t n_;
  unsigned threads_;
  std::unique_ptr<const OutputReducer> alone_;
};

class BatchReducer final : public Reducer {
 public:
  BatchReducer(const Problem& problem, unsigned threads, std::unique_ptr<const OutputReducer> alone,
               std::unique_ptr<const LaneKernel> lanes)
      : problem_(problem),
        offsets_type_(problem.geometry.offsets_type()),
        length_(problem.length()),
        element_bytes_(static_cast<std::int64_t>(info(problem.type).bytes)),
        answer_bytes_(info(problem.result_type()).bytes),
        alone_(std::move(alone)),
        lanes_(std::move(lanes)),
        scratch_bytes_(lanes_ ? round_up(sizeof(Scratch), kApart) : 0),
        thread_bytes_(scratch_bytes_ + alone_->workspace_bytes(1)) {
    // Few elements on very many threads would take more scratch than they are worth.
    const std::uint64_t affordable = (16 << 20) + problem.extent() * element_bytes_ / 40;
    threads_ = static_cast<unsigned>(std::min<std::uint64_t>(threads, affordable / thread_bytes_));
    if (lanes_) {
      layout_.emplace(problem, Feed::strip_for(*lanes_));
      feed_.emplace(problem, *lanes_, layout_->type);
      if (offsets_type_) segment_layout_.emplace(problem.resized(length_), feed_->strip);
      const std::uint64_t widest = std::min(layout_->batch_size, layout_->period);
      part_pitch_ = round_up(widest, kMostLanes) * lanes_->shape().lane_bytes;
    }
    alone_at_ = threads_ * thread_bytes_;
    parts_at_ = alone_at_ + alone_->workspace_bytes(threads_);
    giants_at_ = parts_at_ + (threads_ > 1 ? 2 * most_parts() * part_bytes() : 0);
    workspace_bytes = giants_at_ + most_parts() * sizeof(std::uint64_t);
  }

  void enqueue(Device& /*device*/, const Operands& operands) const override {
    const Call call{address_of(operands.x), address_of(operands.y), address_of(operands.offsets),
                    address_of(operands.out), address_of(operands.workspace)};
    if (offsets_type_) return reduce_segments(call);
    if (lanes_) return reduce_batches(call);
    const std::uint64_t outputs = problem_.outputs();
    const bool is_cut = outputs < most_parts() && threads_for(length_) > 1;
    share_out(outputs, is_cut ? 1 : threads_, [&](std::uint64_t output, unsigned thread) {
      reduce_alone(call, output, is_cut ? kAllThreads : thread);
    });
  }

 private:
  struct Call {
    const std::byte* x;
    const std::byte* y;
    const std::byte* offsets;
    std::byte* out;
    std::byte* workspace;
  };

  struct Scratch {
    Walker::Scratch walker;
    std::array<std::uint32_t, Walker::kMostStrip> doubts;
    std::array<std::uint64_t, Walker::kMostStrip> answers;  // on their way to scattered outputs
  };

  // Stands for the caller, at a time when the other threads are free to help it.
  static constexpr unsigned kAllThreads = ~0U;

  [[nodiscard]] std::uint64_t most_parts() const { return kPartsPerThread * threads_; }
  [[nodiscard]] std::uint64_t part_bytes() const {
    return lanes_ ? lanes_->shape().fields * part_pitch_ : 0;
  }
  [[nodiscard]] unsigned threads_for(std::uint64_t elements) const {
    return threads_worth_using(elements * element_bytes_, threads_);
  }

  [[nodiscard]] Scratch& scratch_of(const Call& call, unsigned thread) const {
    const std::uint64_t at = thread == kAllThreads ? 0 : thread * thread_bytes_;
    return *reinterpret_cast<Scratch*>(call.workspace + at);
  }
  [[nodiscard]] Walker walker_of(const Call& call, unsigned thread) const {
    return {*feed_, call.x, call.y, scratch_of(call, thread).walker};
  }

  // Calls work(item, thread) for each item. Neighbours go to one thread, which reads them in turn.
  template <class Work>
  void share_out(std::uint64_t items, unsigned threads, const Work& work) const {
    const std::uint64_t shares =
        std::min(items, share_count(problem_.bytes(), threads, kLeastShareBytes));
    const auto take = [&](std::size_t share, unsigned thread) {
      const std::uint64_t end = items * (share + 1) / shares;
      for (std::uint64_t item = items * share / shares; item < end; ++item) work(item, thread);
    };
    parallel_for(shares, threads, std::cref(take));
  }

  [[nodiscard]] std::uint64_t offset_at(const Call& call, std::uint64_t index) const {
    // None is negative, so their signedness does not matter.
    return info(*offsets_type_).bytes == sizeof(std::uint32_t)
               ? reinterpret_cast<const std::uint32_t*>(call.offsets)[index]
               : reinterpret_cast<const std::uint64_t*>(call.offsets)[index];
  }
  [[nodiscard]] Range segment(const Call& call, std::uint64_t index) const {
    return {offset_at(call, index), offset_at(call, index + 1) - offset_at(call, index)};
  }

  void reduce_alone(const Call& call, std::uint64_t output, unsigned thread) const {
    const Range range =
        offsets_type_
            ? segment(call, output)
            : Range{problem_.offset() + place_of(problem_.geometry.kept(), output), length_};
    const std::uint64_t first = range.count == 0 ? 0 : range.first * element_bytes_;
    const bool is_helped = thread == kAllThreads;
    const Value answer = alone_->reduce(
        call.x + first, call.y + first, range.count, is_helped ? threads_for(range.count) : 1,
        call.workspace + (is_helped ? alone_at_ : thread * thread_bytes_ + scratch_bytes_));
    std::memcpy(call.out + output * answer_bytes_, &answer.bits, answer_bytes_);
  }

  // Writes the answers of a batch, and redoes those in doubt.
  void finish(const Call& call, Range outputs, Totals totals, Lengths lengths,
              unsigned thread) const {
    Scratch& scratch = scratch_of(call, thread);
    auto* answers = reinterpret_cast<std::byte*>(scratch.answers.data());
    const Dimensions stored = layout_->stored;
    const std::uint64_t first = stored.empty() ? outputs.first : place_of(stored, outputs.first);
    const std::uint64_t step = stored.empty() ? 1 : stored.back().stride;
    std::byte* out = call.out + first * answer_bytes_;
    const std::size_t doubts = lanes_->finish(totals, outputs.count, lengths,
                                              step == 1 ? out : answers, scratch.doubts.data());
    for (std::size_t k = 0; step != 1 && k < outputs.count; ++k) {
      std::memcpy(out + k * step * answer_bytes_, answers + k * answer_bytes_, answer_bytes_);
    }
    for (std::size_t k = 0; k < doubts; ++k) {
      reduce_alone(call, first + scratch.doubts[k] * step, thread);
    }
  }

  void reduce_batches(const Call& call) const {
    const Layout& layout = *layout_;
    const std::uint64_t batches = layout.batches();
    if (layout.walk != Walk::transposed && batches < most_parts()) {
      // A part is worth cutting off if it is much larger than its totals.
      const std::uint64_t least = std::max(kLeastBytesPerThread, 8 * part_bytes());
      const std::uint64_t parts = std::min({ceil_div(most_parts(), batches), layout.length,
                                            problem_.element_bytes() / batches / least});
      if (threads_ > 1 && parts > 1)
        return reduce_in_parts(call, layout, {0, layout.length}, 0, parts);
    }
    share_out(batches, threads_, [&](std::uint64_t batch, unsigned thread) {
      const Range outputs = layout.batch(batch);
      const Totals totals =
          walker_of(call, thread).totals_of(layout, outputs, {0, layout.length}, 0);
      finish(call, outputs, totals, {static_cast<double>(layout.length)}, thread);
    });
  }

  // `span` and `first_output` say which segment a layout of one output stands for.
  void reduce_in_parts(const Call& call, const Layout& layout, Range span,
                       std::uint64_t first_output, std::uint64_t parts) const {
    const auto totals_of = [&](std::uint64_t item) {
      return Totals{call.workspace + parts_at_ + item * part_bytes(), part_pitch_};
    };
    const auto work = [&](std::size_t item, unsigned thread) {
      // Cuts fall on whole lines where they can.
      const std::uint64_t grain = span.count / parts >= 8 * kMostLanes ? kMostLanes : 1;
      const auto cut = [&](std::uint64_t part) {
        return part == parts ? span.count : span.count / parts / grain * grain * part;
      };
      const std::uint64_t part = item % parts;
      const Range outputs = layout.batch(item / parts);
      const Totals totals = walker_of(call, thread)
                                .totals_of(layout, outputs, {cut(part), cut(part + 1) - cut(part)},
                                           static_cast<std::int64_t>(span.first));
      for (std::size_t field = 0; field < lanes_->shape().fields; ++field) {
        std::copy_n(totals.first + field * totals.pitch, outputs.count * lanes_->shape().lane_bytes,
                    totals_of(item).first + field * part_pitch_);
      }
    };
    parallel_for(layout.batches() * parts, threads_, std::cref(work));
    for (std::uint64_t batch = 0; batch < layout.batches(); ++batch) {
      const Range outputs = layout.batch(batch);
      for (std::uint64_t part = 1; part < parts; ++part) {
        lanes_->merge(totals_of(batch * parts), totals_of(batch * parts + part), outputs.count, 0);
      }
      finish(call, {first_output + outputs.first, outputs.count}, totals_of(batch * parts),
             {static_cast<double>(span.count)}, kAllThreads);
    }
  }

  // A share has its part of the elements and of the segments, so that neither can overload it. A
  // giant, which is a segment too long for one thread, waits until all can work on it.
  void reduce_segments(const Call& call) const {
    constexpr std::uint64_t kElementsPerSegment = 16;  // that cost as much as it does
    const std::uint64_t count = problem_.outputs();
    const auto cost_before = [&](std::uint64_t index) {
      return offset_at(call, index) - offset_at(call, 0) + index * kElementsPerSegment;
    };
    const std::uint64_t shares = share_count(problem_.bytes(), threads_, kLeastShareBytes);
    const std::uint64_t share_cost = ceil_div(cost_before(count), shares);
    const auto first_of = [&](std::uint64_t share) {
      std::uint64_t index = 0;  // the number of segments that begin before the share
      for (std::uint64_t step = std::bit_floor(count); step > 0; step /= 2) {
        if (index + step <= count && cost_before(index + step - 1) < share * share_cost)
          index += step;
      }
      return index;
    };
    Giants giants{reinterpret_cast<std::uint64_t*>(call.workspace + giants_at_),
                  threads_ == 1 ? length_ : std::max(length_ / most_parts(), 2 * kLongRow)};
    const auto work = [&](std::size_t share, unsigned thread) {
      const std::uint64_t step = lanes_ ? layout_->batch_size : 1;
      for (std::uint64_t k = first_of(share), end = first_of(share + 1); k < end; k += step) {
        reduce_some_segments(call, {k, std::min(step, end - k)}, giants, thread);
      }
    };
    parallel_for(shares, threads_, std::cref(work));
    for (const std::uint64_t giant : std::span(giants.list, giants.count)) {
      if (lanes_) {
        reduce_in_parts(call, *segment_layout_, in_scalars(segment(call, giant)), giant,
                        most_parts());
      } else {
        reduce_alone(call, giant, kAllThreads);
      }
    }
  }

  struct Giants {
    std::uint64_t* list;
    std::uint64_t longer_than;
    std::atomic<std::size_t> count = 0;
  };

  [[nodiscard]] Range in_scalars(Range range) const {
    const std::uint64_t scale = layout_->type == problem_.type ? 1 : 2;
    return {range.first * scale, range.count * scale};
  }

  void reduce_some_segments(const Call& call, Range outputs, Giants& giants,
                            unsigned thread) const {
    const auto is_batched = [&](Range range) {
      return lanes_ && range.count > 0 && range.count < kLongRow;
    };
    if (lanes_) {
      std::array<std::int64_t, kMostRows> starts;
      std::array<std::int64_t, kMostRows> lengths;
      std::array<double, kMostRows> counts;
      for (std::size_t k = 0; k < outputs.count; ++k) {
        const Range range = segment(call, outputs.first + k);
        starts[k] = static_cast<std::int64_t>(in_scalars(range).first);
        lengths[k] = is_batched(range) ? static_cast<std::int64_t>(in_scalars(range).count) : 0;
        counts[k] = static_cast<double>(lengths[k]);
      }
      std::fill(counts.data() + outputs.count, counts.data() + round_up(outputs.count, kMostLanes),
                0);
      const Totals totals =
          walker_of(call, thread).totals_of({starts.data(), outputs.count}, lengths.data());
      finish(call, outputs, totals, {0, counts.data()}, thread);
    }
    const std::byte* of_nothing = nullptr;
    for (std::uint64_t k = outputs.first; k < outputs.first + outputs.count; ++k) {
      const Range range = segment(call, k);
      if (is_batched(range)) continue;
      if (range.count == 0 && of_nothing != nullptr) {
        std::memcpy(call.out + k * answer_bytes_, of_nothing, answer_bytes_);
      } else if (range.count > giants.longer_than) {
        giants.list[giants.count++] = k;
      } else if (range.count == 0 || !lanes_) {
        reduce_alone(call, k, thread);
        if (range.count == 0) of_nothing = call.out + k * answer_bytes_;
      } else {
        const auto [first, length] = in_scalars(range);
        const Totals totals =
            walker_of(call, thread)
                .totals_of(*segment_layout_, {0, 1}, {0, length}, static_cast<std::int64_t>(first));
        finish(call, {k, 1}, totals, {static_cast<double>(length)}, thread);
      }
    }
  }

  Problem problem_;
  std::optional<Type> offsets_type_;
  std::uint64_t length_;
  std::int64_t element_bytes_;
  std::size_t answer_bytes_;
  std::unique_ptr<const OutputReducer> alone_;
  std::unique_ptr<const LaneKernel> lanes_;
  std::optional<Layout> layout_;  // these two exist if there are lanes
  std::optional<Feed> feed_;
  std::optional<Layout> segment_layout_;  // of one long segment

  // The workspace holds each thread's scratch, then what these three say.
  std::uint64_t scratch_bytes_;
  std::uint64_t thread_bytes_;
  unsigned threads_;
  std::uint64_t part_pitch_ = 0;
  std::uint64_t alone_at_;
  std::uint64_t parts_at_;
  std::uint64_t giants_at_;
};

}  // namespace

std::shared_ptr<Reducer> batch_reducer(const Problem& problem, unsigned threads,
                                       std::unique_ptr<const OutputReducer> alone,
                                       std::unique_ptr<const LaneKernel> lanes) {
  if (problem.n() == 0 || problem.outputs() == 0) lanes = nullptr;
  if (problem.is_whole() && !lanes) {
    return std::make_shared<WholeReducer>(problem, threads, std::move(alone));
  }
  return std::make_shared<BatchReducer>(problem, threads, std::move(alone), std::move(lanes));
}

}  // namespace rb::host
