// What lies behind the one-line functions.
#include <fmt/format.h>

#include "core/made_once.h"
#include "core/type.h"
#include "reducebench/partial.h"

namespace reducebench {
namespace {

const Queue& host_queue() {
  return rb::made_once([] { return Queue::open("host"); });
}

std::uint64_t length_of(const Inputs& in) {
  const auto length = [](const ArrayView& array) {
    return array.bytes / rb::info(*array.type).bytes;
  };
  if (in.y && length(*in.y) != length(in.x)) {
    throw UsageError(fmt::format("x has {} elements and y has {}", length(in.x), length(*in.y)));
  }
  return length(in.x);
}

}  // namespace

void detail::reduce(Op op, const Inputs& in, const ArrayView& out, std::uint64_t ddof) {
  Plan(host_queue(), {op, *in.x.type, length_of(in), out.type, {}, {}, ddof})
      .enqueue(host_queue(), in, out);
}

std::vector<std::int64_t> detail::partial(Op op, const Inputs& in) {
  std::vector<std::int64_t> cells(partial_cells(op, *in.x.type));
  Plan(host_queue(), {.op = op, .type = *in.x.type, .geometry = length_of(in), .partial = true})
      .enqueue(host_queue(), in, cells);
  return cells;
}

void detail::finish(Op op, Type type, const ArrayView& total, const ArrayView& out,
                    std::uint64_t ddof) {
  if (total.bytes == 0) throw UsageError("the total has no cells");
  reducebench::finish(host_queue(), op, type, total, out, ddof);
}

}  // namespace reducebench
