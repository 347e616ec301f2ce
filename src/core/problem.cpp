#include "core/problem.h"

#include <algorithm>
#include <utility>

namespace rb {

Form Problem::form() const {
  if (geometry.offsets_type()) return Form::segments;
  const auto& kept = geometry.kept();
  if (geometry.reduced().size() > 1) return Form::general;
  const auto [length, stride] = geometry.reduced().front();
  if (kept.empty()) return stride >= 1 ? Form::whole : Form::general;
  if (kept.size() == 1 && stride == 1 && length > 0 && std::cmp_equal(kept[0].stride, length)) {
    return Form::rows;
  }
  const auto [width, step] = kept.back();
  const bool is_matrix = step == 1 && length > 1 && width > 1 && std::cmp_equal(stride, width);
  const bool is_stack = kept.size() == 2 && std::cmp_equal(kept[0].stride, length * width);
  return is_matrix && (kept.size() == 1 || is_stack) ? Form::columns : Form::general;
}

std::uint64_t Problem::length() const {
  std::uint64_t count = 1;
  for (const auto& dimension : geometry.reduced()) count *= dimension.extent;
  return count;
}

std::uint64_t Problem::width() const {
  return form() == Form::columns ? geometry.kept().back().extent : 1;
}

std::uint64_t Problem::n() const {
  return geometry.offsets_type() ? length() : length() * outputs();
}

std::uint64_t Problem::stride() const { return is_whole() ? geometry.reduced().front().stride : 1; }

std::uint64_t Problem::extent() const {
  if (n() == 0) return offset();
  std::uint64_t last = offset();
  for (const auto* dimensions : {&geometry.kept(), &geometry.reduced()}) {
    for (const auto& [count, step] : *dimensions)
      last += (count - 1) * std::max<std::int64_t>(step, 0);
  }
  return last + 1;
}

std::uint64_t Problem::offsets_bytes() const {
  const auto offsets = geometry.offsets_type();
  return offsets ? (outputs() + 1) * info(*offsets).bytes : 0;
}

}  // namespace rb
