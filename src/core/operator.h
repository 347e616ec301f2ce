#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "core/type.h"

namespace rb {

enum class Op {
  sum,
  dot,
  sumsq,
  asum,
  nrm2,
  min,
  max,
  argmin,
  argmax,
  iamax,
  iamax_last,
  bit_and,
  bit_or,
  bit_xor
};

enum class Family { additive, norm, extreme, position, bitwise };

// What the host must know of an operator. Its arithmetic is kernels/ops/<name>.h.
struct Operator {
  Op id;
  std::string_view name;
  Family family;
  int inputs;
  unsigned type_classes;
  std::string_view description;
};

inline constexpr auto kOperators = std::to_array<Operator>({
    {Op::sum, "sum", Family::additive, 1, kIntegers | kReals, "sum of the elements"},
    {Op::dot, "dot", Family::additive, 2, kIntegers | kReals, "sum of the products of two arrays"},
    {Op::sumsq, "sumsq", Family::additive, 1, kIntegers | kReals, "sum of the squares"},
    {Op::asum, "asum", Family::additive, 1, kReals | kComplexes, "sum of the magnitudes"},
    {Op::nrm2, "nrm2", Family::norm, 1, kReals | kComplexes,
     "Euclidean norm, without needless overflow or underflow"},
    {Op::min, "min", Family::extreme, 1, kIntegers | kReals, "smallest element; NaN if any is"},
    {Op::max, "max", Family::extreme, 1, kIntegers | kReals, "largest element; NaN if any is"},
    {Op::argmin, "argmin", Family::position, 1, kIntegers | kReals,
     "0-based index of the first smallest element, as NumPy"},
    {Op::argmax, "argmax", Family::position, 1, kIntegers | kReals,
     "0-based index of the first largest element, as NumPy"},
    {Op::iamax, "iamax", Family::position, 1, kReals | kComplexes,
     "1-based index of the first largest magnitude, as BLAS"},
    {Op::iamax_last, "iamax_last", Family::position, 1, kReals | kComplexes,
     "1-based index of the last largest magnitude"},
    {Op::bit_and, "and", Family::bitwise, 1, kIntegers, "bitwise and"},
    {Op::bit_or, "or", Family::bitwise, 1, kIntegers, "bitwise or"},
    {Op::bit_xor, "xor", Family::bitwise, 1, kIntegers, "bitwise exclusive or"},
});

constexpr const Operator& info(Op op) { return kOperators.at(static_cast<std::size_t>(op)); }

constexpr bool is_defined(Op op, Type type) {
  return (info(op).type_classes & info(type).type_class) != 0;
}

constexpr bool is_iamax(Op op) { return op == Op::iamax || op == Op::iamax_last; }

// One of i32, u32, i64, u64, f32 and f64.
constexpr Type result_type(Op op, Type type) {
  return info(op).family == Family::position ? Type::i64 : info(type).arithmetic;
}

template <class Visitor>
constexpr decltype(auto) visit(Op op, Visitor&& visitor) {
  return visit_enum<kOperators.size()>(op, std::forward<Visitor>(visitor));
}

}  // namespace rb
