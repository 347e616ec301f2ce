#include "peers/common/outbox_reducer.h"

namespace rb {
namespace {

// A library may return the real result of a complex reduction as a complex number.
constexpr std::uint64_t kOutputBytes = info(Type::c128).bytes;

}  // namespace

OutboxReducer::OutboxReducer(const Problem& problem, KernelDevice& device, bool written_once)
    : problem_(problem), device_(device), outbox_(device.make_outbox(kOutputBytes, written_once)) {}

void OutboxReducer::arm(const Input& /*input*/) { device_.poison(output()); }

Result OutboxReducer::result() {
  const Type type = problem_.result_type();
  const std::size_t bytes = info(type).bytes;
  answer_ = Result{type, outbox_->fetch().first(bytes)}.front();
  if (!is_poison(answer_)) answer_ = convert(answer_);
  return {type, std::as_bytes(std::span(&answer_.bits, 1)).first(bytes)};
}

}  // namespace rb
