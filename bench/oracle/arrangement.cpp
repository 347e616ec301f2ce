#include "oracle/arrangement.h"

#include <algorithm>
#include <utility>

#include "inputs/parallel.h"
#include "inputs/scalar.h"
#include "oracle/transpose.h"

namespace rb {

Arrangement arrange(const Problem& like, Form form, const std::vector<Sources>& outputs,
                    std::uint64_t least_size) {
  std::vector<std::uint64_t> cuts = {0};
  for (const Sources& output : outputs) cuts.push_back(cuts.back() + output.x->size());
  const std::uint64_t n = std::max(cuts.back(), least_size);
  const std::uint64_t count = outputs.size();
  const std::size_t width = info(like.type).bytes;

  const auto join = [&](SourcePtr Sources::*array) -> SourcePtr {
    if (!(outputs.front().*array)) return nullptr;
    std::vector<std::byte> rows(n * width);
    parallel_for(
        count, n < kChunk ? 1 : default_threads(), [&](std::size_t k, unsigned /*thread*/) {
          (outputs[k].*array)
              ->read(0, std::span(rows).subspan(cuts[k] * width, (cuts[k + 1] - cuts[k]) * width));
        });
    if (form != Form::columns) return source_from_bytes(like.type, std::move(rows));
    std::vector<std::byte> columns(rows.size());
    transpose(width, rows.data(), columns.data(), count, cuts[1]);
    return source_from_bytes(like.type, std::move(columns));
  };

  Arrangement made{like, {join(&Sources::x), join(&Sources::y)}};
  if (form == Form::segments) {
    const Type type = like.geometry.offsets_type().value_or(Type::i32);
    made.problem.geometry = Geometry::segments(n, count, type);
    made.sources.offsets = offsets_from(type, cuts);
  } else {
    made.problem.geometry = form == Form::rows ? Geometry::along({count, cuts[1]}, 1)
                                               : Geometry::along({cuts[1], count}, 0);
  }
  return made;
}

SourcePtr offsets_from(Type type, const std::vector<std::uint64_t>& cuts) {
  std::vector<std::byte> bytes(cuts.size() * info(type).bytes);
  store_scalars(type, cuts, bytes.data());
  return source_from_bytes(type, std::move(bytes));
}

}  // namespace rb
