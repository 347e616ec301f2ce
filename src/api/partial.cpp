#include "reducebench/partial.h"

#include <fmt/format.h>

#include "api/internals.h"
#include "api/partial_reducers.h"
#include "api/request.h"
#include "backends/host/partials.h"

namespace reducebench {

std::uint64_t partial_cells(Op op, Type type) {
  rb::require_defined(op, type);
  return rb::PartialFormat(op, type).cells;
}

void finish(const Queue& queue, Op op, Type type, const ArrayView& total, const ArrayView& out,
            std::uint64_t ddof) {
  const rb::DefaultFloatMode mode;
  rb::Problem problem = rb::problem_of({.op = op, .type = type, .ddof = ddof});
  const rb::PartialFormat format(op, type);
  rb::Device& device = *rb::Internals::device_of(queue);
  const Backend backend = device.info().backend;
  const std::uint64_t cells = total.bytes / sizeof(std::int64_t);
  rb::require_array(total, "the total", backend, Type::i64, cells);

  // A total of another kind is likely to have another size too, but its header says more.
  if (std::array<std::int64_t, rb::PartialFormat::kHeaderCells> header; cells >= header.size()) {
    device.read(rb::part_of(total, 0, sizeof header), header.data());
    format.require_header(header.data(), 0);
  }
  if (total.bytes % (format.cells * sizeof(std::int64_t)) != 0) {
    throw UsageError(fmt::format("the total has {} cells, and each output of {} of {} has {}",
                                 cells, rb::info(op).name, rb::info(type).name, format.cells));
  }
  rb::require_array(out, "out", backend, format.result, cells / format.cells);
  rb::require_writable(out, "out");
  if (cells == 0) return;
  if (backend == Backend::host) {
    const auto* first = reinterpret_cast<const std::int64_t*>(rb::address_of(total));
    return rb::host::finish_totals(format, {first, cells}, ddof, rb::address_of(out));
  }

  // As a plan, it gets the queue's workspace. To that, the totals are an array of any type.
  problem = {op, rb::scalar_of(type), cells / format.cells, format.widens(), ddof};
  ArrayView totals = total;
  totals.type.reset();
  rb::Internals::plan_of(queue, problem, rb::finishing_reducer(format, problem, device))
      .enqueue(queue, rb::info(op).inputs() == 2 ? Inputs(totals, totals) : Inputs(totals), out);
}

}  // namespace reducebench
