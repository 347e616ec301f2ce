#include "backends/host/batch_reducer.h"

#include <algorithm>
#include <cstring>

#include "core/thread_pool.h"

namespace rb::host {

BatchReducer::BatchReducer(const Problem& problem, unsigned threads,
                           std::unique_ptr<const OutputReducer> alone,
                           std::unique_ptr<const LaneKernel> lanes)
    : problem_(problem),
      length_(problem.length()),
      element_bytes_(info(problem.type).bytes),
      answer_bytes_(alone->answer_bytes()),
      lanes_(std::move(lanes)),
      alone_(std::move(alone)),
      scratch_bytes_(lanes_ ? sizeof(Scratch) : 0),
      thread_bytes_(scratch_bytes_ + alone_->workspace_bytes(1)) {
  if (lanes_) {
    layout_.emplace(problem, Feed::strip_for(*lanes_));
    feed_.emplace(problem, *lanes_, layout_->type);
    const std::uint64_t widest = std::min(layout_->batch_size, layout_->period);
    part_pitch_ = round_up(widest, kMostLanes) * lanes_->traits().lane_bytes;
  }
  // Very many threads on a small input would take more scratch than they are worth.
  const std::uint64_t affordable = (60 << 20) + problem.extent() * element_bytes_ / 12;
  for (threads_ = threads;; threads_ -= ceil_div(threads_, 8)) {
    parts_at_ = threads_ * thread_bytes_ + alone_->workspace_bytes(threads_);
    workspace_bytes = parts_at_ + (threads_ > 1 ? 2 * most_parts() * part_bytes() : 0);
    if (workspace_bytes <= affordable) break;
  }
  shares_ = share_count(problem.bytes(), threads_, 2 * kLeastBytesPerThread);
}

void BatchReducer::reduce_alone(const Call& call, std::uint64_t output, unsigned thread) const {
  const Range range = elements_of(call, output);
  const std::uint64_t first = range.count == 0 ? 0 : range.first * element_bytes_;
  const bool is_helped = thread == kAllThreads;
  const std::uint64_t workspace =
      is_helped ? threads_ * thread_bytes_ : thread * thread_bytes_ + scratch_bytes_;
  alone_->reduce(call.x + first, call.y + first, range.count,
                 is_helped ? threads_for(range.count) : 1, call.workspace + workspace,
                 call.out + output * answer_bytes_);
}

void BatchReducer::finish(const Call& call, Range outputs, Totals totals, Lengths lengths,
                          unsigned thread) const {
  Scratch& scratch = scratch_of(call, thread);
  auto* answers = reinterpret_cast<std::byte*>(scratch.answers.data());
  const Dimensions stored = layout_->stored;
  const std::uint64_t first = stored.empty() ? outputs.first : place_of(stored, outputs.first);
  const std::uint64_t step = stored.empty() ? 1 : stored.back().stride;
  if (step != 1 && outputs.count * answer_bytes_ > sizeof scratch.answers) {
    const std::uint64_t room = sizeof scratch.answers / answer_bytes_;
    finish(call, {outputs.first, room}, totals, lengths, thread);
    return finish(call, {outputs.first + room, outputs.count - room},
                  lanes_->from_output(totals, room), lengths, thread);
  }
  std::byte* out = call.out + first * answer_bytes_;
  const std::size_t doubts = lanes_->finish(totals, outputs.count, lengths,
                                            step == 1 ? out : answers, scratch.doubts.data());
  for (std::size_t k = 0; step != 1 && k < outputs.count; ++k) {
    std::memcpy(out + k * step * answer_bytes_, answers + k * answer_bytes_, answer_bytes_);
  }
  for (std::size_t k = 0; k < doubts; ++k)
    reduce_alone(call, first + scratch.doubts[k] * step, thread);
}

void BatchReducer::reduce_in_parts(const Call& call, const Layout& layout, std::uint64_t parts,
                                   Range span, std::uint64_t first_output) const {
  const auto totals_of = [&](std::uint64_t item) {
    return Totals{call.workspace + parts_at_ + item * part_bytes(), part_pitch_};
  };
  std::uint64_t length = span.count / parts;
  if (length >= 8 * kMostLanes) length -= length % kMostLanes;  // so that cuts fall between lines
  const auto work = [&](std::size_t item, unsigned thread) {
    const std::uint64_t first = item % parts * length;
    const Range elements{first, item % parts + 1 == parts ? span.count - first : length};
    const Range outputs = layout.batch(item / parts);
    const Totals totals =
        walker_of(call, thread)
            .totals_of(layout, outputs, elements, static_cast<std::int64_t>(span.first));
    for (std::size_t field = 0; field < lanes_->traits().fields; ++field) {
      std::copy_n(totals.first + field * totals.pitch, outputs.count * lanes_->traits().lane_bytes,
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

}  // namespace rb::host
