// Whole arrays and axes. Many outputs are shared out among the threads; a few long ones are cut.
#include "backends/host/batch_reducer.h"
#include "core/thread_pool.h"

namespace rb::host {
namespace {

class WholeReducer final : public Reducer {
 public:
  WholeReducer(const Problem& problem, unsigned threads, std::unique_ptr<const OutputReducer> alone)
      : n_(problem.n()),
        first_byte_(n_ == 0 ? 0 : problem.offset() * info(problem.type).bytes),
        threads_(threads),
        alone_(std::move(alone)) {
    workspace_bytes = alone_->workspace_bytes(threads);
  }

  void enqueue(Device& /*device*/, const Operands& call) const override {
    alone_->reduce(address_of(call.x) + first_byte_, address_of(call.y) + first_byte_, n_, threads_,
                   address_of(call.workspace), address_of(call.out));
  }

 private:
  std::uint64_t n_;
  std::uint64_t first_byte_;
  unsigned threads_;
  std::unique_ptr<const OutputReducer> alone_;
};

class AxisReducer final : public BatchReducer {
 public:
  using BatchReducer::BatchReducer;

 private:
  [[nodiscard]] Range elements_of(const Call& /*call*/, std::uint64_t output) const override {
    return {problem_.offset() + place_of(problem_.geometry.kept(), output), length_};
  }

  void reduce(const Call& call) const override {
    if (!lanes_) return reduce_one_by_one(call);
    const Layout& layout = *layout_;
    const Range elements{0, layout.length};
    if (const std::uint64_t count = parts(); count > 1)
      return reduce_in_parts(call, layout, count, elements, 0);
    share_out(layout.batches(), [&](std::uint64_t batch, unsigned thread) {
      const Range outputs = layout.batch(batch);
      const Totals totals = walker_of(call, thread).totals_of(layout, outputs, elements, 0);
      finish(call, outputs, totals, {static_cast<double>(layout.length)}, thread);
    });
  }

  // Of each batch. A part is worth cutting off if it is much larger than its totals.
  [[nodiscard]] std::uint64_t parts() const {
    if (threads_ == 1 || layout_->walk == Walk::transposed) return 1;
    const std::uint64_t least_bytes = std::max(kLeastBytesPerThread, 8 * part_bytes());
    return std::min({ceil_div(most_parts(), layout_->batches()), layout_->length,
                     problem_.element_bytes() / layout_->batches() / least_bytes});
  }

  void reduce_one_by_one(const Call& call) const {
    const std::uint64_t outputs = problem_.outputs();
    if (outputs < most_parts() && threads_for(length_) > 1) {
      for (std::uint64_t k = 0; k < outputs; ++k) reduce_alone(call, k, kAllThreads);
    } else {
      share_out(outputs, [&](std::uint64_t k, unsigned thread) { reduce_alone(call, k, thread); });
    }
  }

  // Calls work(item, thread) for each item. Neighbours go to one thread, which reads them in turn.
  template <class Work>
  void share_out(std::uint64_t items, const Work& work) const {
    const std::uint64_t shares = std::min(items, shares_);
    const auto take = [&](std::size_t share, unsigned thread) {
      const auto first_of = [&](std::uint64_t k) {
        return items / shares * k + std::min(k, items % shares);
      };
      for (std::uint64_t item = first_of(share), end = first_of(share + 1); item < end; ++item)
        work(item, thread);
    };
    parallel_for(shares, threads_, std::cref(take));
  }
};

}  // namespace

std::shared_ptr<Reducer> batch_reducer(const Problem& problem, unsigned threads,
                                       std::unique_ptr<const OutputReducer> alone,
                                       std::unique_ptr<const LaneKernel> lanes) {
  if (problem.n() == 0 || problem.outputs() == 0) lanes = nullptr;
  if (problem.form() == Form::segments) {
    return segment_reducer(problem, threads, std::move(alone), std::move(lanes));
  }
  if (problem.is_whole() && !lanes) {
    return std::make_shared<WholeReducer>(problem, threads, std::move(alone));
  }
  return std::make_shared<AxisReducer>(problem, threads, std::move(alone), std::move(lanes));
}

}  // namespace rb::host
