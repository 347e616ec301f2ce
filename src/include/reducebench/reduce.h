// Reductions of host memory in one line. plan.h has the same for devices, and for repeated use.
#pragma once

#include <array>
#include <cstdint>
#include <iterator>
#include <type_traits>

#include "reducebench/plan.h"

namespace reducebench {
namespace detail {

template <class Array>
using Element = std::remove_cvref_t<decltype(*std::data(std::declval<const Array&>()))>;

// Integers are summed in 64 bits, as in NumPy.
template <class T>
using Total = std::conditional_t<std::is_floating_point_v<T>, T,
                                 std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>>;

template <class T>
constexpr Type element_type() {
  static_assert(std::is_arithmetic_v<T> && type_of<T>(),
                "the elements must be float, double, or integers of 32 or 64 bits");
  return *type_of<T>();
}

template <class Array, class... Second>
Inputs inputs(const Array& x, const Second&... y) {
  [[maybe_unused]] constexpr Type kType = element_type<Element<Array>>();
  static_assert(((element_type<Element<Second>>() == kType) && ...),
                "both arrays must have one type of element");
  return Inputs(x, y...);
}

void reduce(Op op, const Inputs& in, const ArrayView& out, std::uint64_t ddof);

template <class Result, class Array, class... Second>
Result answer(Op op, std::uint64_t ddof, const Array& x, const Second&... y) {
  std::array<Result, 1> out{};
  reduce(op, inputs(x, y...), out, ddof);
  return out[0];
}

}  // namespace detail

// Each takes a std::span, a std::vector or another contiguous range.

// These two are correctly rounded.
template <class Array>
auto sum(const Array& x) {
  return detail::answer<detail::Total<detail::Element<Array>>>(Op::sum, 0, x);
}
template <class Array, class Second>
auto dot(const Array& x, const Second& y) {
  return detail::answer<detail::Total<detail::Element<Array>>>(Op::dot, 0, x, y);
}

// These four take floats, and are correctly rounded too. The first is the Euclidean length.
template <class Array>
auto norm(const Array& x) {
  return detail::answer<detail::Element<Array>>(Op::nrm2, 0, x);
}

template <class Array>
auto mean(const Array& x) {
  return detail::answer<detail::Element<Array>>(Op::mean, 0, x);
}

template <class Array>
auto var(const Array& x, std::uint64_t ddof = 0) {
  return detail::answer<detail::Element<Array>>(Op::var, ddof, x);
}

template <class Array>
auto stddev(const Array& x, std::uint64_t ddof = 0) {
  return detail::answer<detail::Element<Array>>(Op::std, ddof, x);
}

// NaN if any element is.
template <class Array>
auto min(const Array& x) {
  return detail::answer<detail::Element<Array>>(Op::min, 0, x);
}
template <class Array>
auto max(const Array& x) {
  return detail::answer<detail::Element<Array>>(Op::max, 0, x);
}

// The index of the first NaN, or else of the first such element; -1 for no elements.
template <class Array>
std::int64_t argmin(const Array& x) {
  return detail::answer<std::int64_t>(Op::argmin, 0, x);
}
template <class Array>
std::int64_t argmax(const Array& x) {
  return detail::answer<std::int64_t>(Op::argmax, 0, x);
}

}  // namespace reducebench
