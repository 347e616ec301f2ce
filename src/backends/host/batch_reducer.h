#pragma once

#include <optional>

#include "backends/host/output_reducer.h"
#include "backends/host/walker.h"

namespace rb::host {

// What reducers of axes and of segments share: the workspace, finishing a batch, and cutting long
// outputs into parts for the threads.
class BatchReducer : public Reducer {
 public:
  BatchReducer(const Problem& problem, unsigned threads, std::unique_ptr<const OutputReducer> alone,
               std::unique_ptr<const LaneKernel> lanes);

  void enqueue(Device& /*device*/, const Operands& operands) const final {
    reduce({address_of(operands.x), address_of(operands.y), address_of(operands.offsets),
            address_of(operands.out), address_of(operands.workspace)});
  }

 protected:
  struct Call {
    const std::byte* x;
    const std::byte* y;
    const std::byte* offsets;
    std::byte* out;
    std::byte* workspace;
  };

  // Stands for the caller, at a time when the other threads are free to help it.
  static constexpr unsigned kAllThreads = ~0U;

  virtual void reduce(const Call& call) const = 0;
  // The place of an output's first element, and its number of elements.
  [[nodiscard]] virtual Range elements_of(const Call& call, std::uint64_t output) const = 0;

  // With fewer batches than this, they are cut.
  [[nodiscard]] std::uint64_t most_parts() const { return std::uint64_t{4} * threads_; }
  [[nodiscard]] std::uint64_t part_bytes() const {
    return lanes_ ? lanes_->traits().fields * part_pitch_ : 0;
  }
  [[nodiscard]] unsigned threads_for(std::uint64_t elements) const {
    return threads_worth_using(elements * element_bytes_, threads_);
  }
  [[nodiscard]] Walker walker_of(const Call& call, unsigned thread) const {
    return {*feed_, call.x, call.y, scratch_of(call, thread).walker};
  }

  void reduce_alone(const Call& call, std::uint64_t output, unsigned thread) const;
  // Writes the answers of a batch, and redoes those in doubt.
  void finish(const Call& call, Range outputs, Totals totals, Lengths lengths,
              unsigned thread) const;
  // Every batch of `layout`, with the parts merged in order. If it stands for a segment, `span` and
  // `first_output` say which.
  void reduce_in_parts(const Call& call, const Layout& layout, std::uint64_t parts, Range span,
                       std::uint64_t first_output) const;

  Problem problem_;
  std::uint64_t length_;
  std::size_t element_bytes_;
  std::size_t answer_bytes_;
  std::unique_ptr<const LaneKernel> lanes_;
  std::optional<Layout> layout_;  // these two exist if there are lanes
  std::optional<Feed> feed_;
  unsigned threads_;
  std::uint64_t shares_;  // among the threads

 private:
  struct alignas(kApart) Scratch {
    Walker::Scratch walker;
    std::array<std::uint32_t, Walker::kMostStrip> doubts;
    std::array<std::uint64_t, Walker::kMostStrip> answers;  // on their way to scattered outputs
  };

  [[nodiscard]] Scratch& scratch_of(const Call& call, unsigned thread) const {
    const std::uint64_t at = thread == kAllThreads ? 0 : thread * thread_bytes_;
    return *reinterpret_cast<Scratch*>(call.workspace + at);
  }

  std::unique_ptr<const OutputReducer> alone_;
  // The workspace holds each thread's Scratch and its workspace for `alone_`, then the workspace
  // for `alone_` on all threads, and then the totals of the parts.
  std::uint64_t scratch_bytes_;
  std::uint64_t thread_bytes_;
  std::uint64_t parts_at_;
  std::uint64_t part_pitch_ = 0;
};

std::shared_ptr<Reducer> segment_reducer(const Problem& problem, unsigned threads,
                                         std::unique_ptr<const OutputReducer> alone,
                                         std::unique_ptr<const LaneKernel> lanes);

}  // namespace rb::host
