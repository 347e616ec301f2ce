#include "reducebench/reduce.h"

#include <fmt/format.h>

#include "core/type.h"

namespace reducebench {

void detail::reduce(Op op, const Inputs& in, const ArrayView& out, std::uint64_t ddof) {
  static const Queue host = Queue::open("host");
  const Type type = *in.x.type;
  const auto length = [](const ArrayView& array) {
    return array.bytes / rb::info(*array.type).bytes;
  };
  if (in.y && length(*in.y) != length(in.x)) {
    throw UsageError(fmt::format("x has {} elements and y has {}", length(in.x), length(*in.y)));
  }
  Plan(host, {op, type, length(in.x), out.type, {}, {}, ddof}).enqueue(host, in, out);
}

}  // namespace reducebench
