// Reductions of data that is cut into shards, on any number of devices and machines. The partial of
// a shard is an array of 64-bit integers, its cells. Partials are added cell by cell, in any order,
// and their total is finished into the bits that reducing the whole would give.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "reducebench/reduce.h"

namespace reducebench {

// The cells of one output. A plan with `.partial = true` writes as many for each of its outputs.
[[nodiscard]] std::uint64_t partial_cells(Op op, Type type);

// Writes the answer of each output whose cells are in `total`, a sum of partials of that operator
// and element type. Integers give 64 bits, and f16 and bf16 give f32. On a device it waits for the
// queue, since any other total is a UsageError.
void finish(const Queue& queue, Op op, Type type, const ArrayView& total, const ArrayView& out,
            std::uint64_t ddof = 0);

namespace detail {

std::vector<std::int64_t> partial(Op op, const Inputs& in);
void finish(Op op, Type type, const ArrayView& total, const ArrayView& out, std::uint64_t ddof);

}  // namespace detail

// The same in one line, for a whole array on the host. Only dot takes a `y`.
template <class Array, class... Second>
[[nodiscard]] std::vector<std::int64_t> partial(Op op, const Array& x, const Second&... y) {
  return detail::partial(op, detail::inputs(x, y...));
}

// T is the type of the elements.
template <class T>
[[nodiscard]] auto finish(Op op, std::span<const std::int64_t> total, std::uint64_t ddof = 0) {
  std::array<detail::Total<T>, 1> out{};
  detail::finish(op, detail::element_type<T>(), total, out, ddof);
  return out[0];
}

}  // namespace reducebench
