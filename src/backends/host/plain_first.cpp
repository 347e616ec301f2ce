#include "backends/host/plain_first.h"

#include "backends/host/inexact_flag.h"

namespace rb::host {
namespace {

class PlainFirst final : public LaneKernel {
 public:
  PlainFirst(std::unique_ptr<const LaneKernel> plain, std::unique_ptr<const LaneKernel> careful)
      : LaneKernel(careful->traits()), plain_(std::move(plain)), careful_(std::move(careful)) {}

  void across(const Block& block, const Target& target) const override {
    add(&LaneKernel::across, block, block.width, target);
  }
  void along(const Runs& runs, const Target& target) const override {
    add(&LaneKernel::along, runs, runs.count, target);
  }
  void merge(Totals into, Totals from, std::size_t count, std::uint64_t shift) const override {
    careful_->merge(into, from, count, shift);
  }
  std::size_t finish(Totals totals, std::size_t count, Lengths lengths, std::byte* out,
                     std::uint32_t* doubts) const override {
    return careful_->finish(totals, count, lengths, out, doubts);
  }

 private:
  template <class Loop, class Input>
  void add(Loop loop, const Input& input, std::size_t outputs, const Target& target) const {
    forget_rounding();
    (*plain_.*loop)(input, {target.fresh ? target.totals : target.spare, true});
    if (rounding_happened()) {
      (*careful_.*loop)(input, target);
    } else if (!target.fresh) {
      careful_->merge(target.totals, target.spare, outputs, 0);
    }
  }

  std::unique_ptr<const LaneKernel> plain_;
  std::unique_ptr<const LaneKernel> careful_;
};

}  // namespace

std::unique_ptr<const LaneKernel> plain_first(std::unique_ptr<const LaneKernel> plain,
                                              std::unique_ptr<const LaneKernel> careful) {
  if (!inexact_flag_works()) return careful;
  return std::make_unique<PlainFirst>(std::move(plain), std::move(careful));
}

}  // namespace rb::host
