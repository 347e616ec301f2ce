#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "core/type.h"

namespace rb {

enum class Family { additive, norm, extreme, position, bitwise };

// What an operator takes from each element.
enum class Term { element, product, square, magnitude };
constexpr bool multiplies(Term term) { return term == Term::product || term == Term::square; }

// What the host must know of an operator. Its arithmetic is kernels/ops/<name>.h.
struct Operator {
  Op id;
  std::string_view name;
  Family family;
  Term term;
  unsigned type_classes;
  Op of_values;     // finds the answer, or a position's winning value, among those of parts
  int first_index;  // of a position; one less is the answer for no elements
  std::string_view description;

  [[nodiscard]] constexpr int inputs() const { return term == Term::product ? 2 : 1; }
};

// clang-format off
inline constexpr auto kOperators = std::to_array<Operator>({
    {Op::sum,        "sum",        Family::additive, Term::element,   kIntegers | kReals,  Op::sum,     0,
     "sum of the elements"},
    {Op::dot,        "dot",        Family::additive, Term::product,   kIntegers | kReals,  Op::sum,     0,
     "sum of the products of two arrays"},
    {Op::sumsq,      "sumsq",      Family::additive, Term::square,    kIntegers | kReals,  Op::sum,     0,
     "sum of the squares"},
    {Op::asum,       "asum",       Family::additive, Term::magnitude, kReals | kComplexes, Op::sum,     0,
     "sum of the magnitudes"},
    {Op::nrm2,       "nrm2",       Family::norm,     Term::square,    kReals | kComplexes, Op::nrm2,    0,
     "Euclidean norm, without needless overflow or underflow"},
    {Op::min,        "min",        Family::extreme,  Term::element,   kIntegers | kReals,  Op::min,     0,
     "smallest element; NaN if any is"},
    {Op::max,        "max",        Family::extreme,  Term::element,   kIntegers | kReals,  Op::max,     0,
     "largest element; NaN if any is"},
    {Op::argmin,     "argmin",     Family::position, Term::element,   kIntegers | kReals,  Op::min,     0,
     "0-based index of the first smallest element, as NumPy"},
    {Op::argmax,     "argmax",     Family::position, Term::element,   kIntegers | kReals,  Op::max,     0,
     "0-based index of the first largest element, as NumPy"},
    {Op::iamax,      "iamax",      Family::position, Term::magnitude, kReals | kComplexes, Op::max,     1,
     "1-based index of the first largest magnitude, as BLAS"},
    {Op::iamax_last, "iamax_last", Family::position, Term::magnitude, kReals | kComplexes, Op::max,     1,
     "1-based index of the last largest magnitude"},
    {Op::bit_and,    "and",        Family::bitwise,  Term::element,   kIntegers,           Op::bit_and, 0,
     "bitwise and"},
    {Op::bit_or,     "or",         Family::bitwise,  Term::element,   kIntegers,           Op::bit_or,  0,
     "bitwise or"},
    {Op::bit_xor,    "xor",        Family::bitwise,  Term::element,   kIntegers,           Op::bit_xor, 0,
     "bitwise exclusive or"},
});
// clang-format on

constexpr const Operator& info(Op op) { return kOperators.at(static_cast<std::size_t>(op)); }

constexpr bool is_defined(Op op, Type type) {
  return (info(op).type_classes & info(type).type_class) != 0;
}

constexpr bool is_real_sum(Op op, Type type) {
  return info(op).family == Family::additive && info(type).type_class == kReals;
}

// One of i32, u32, i64, u64, f32 and f64.
constexpr Type result_type(Op op, Type type) {
  return info(op).family == Family::position ? Type::i64 : info(type).arithmetic;
}

template <class Visitor>
constexpr decltype(auto) visit(Op op, Visitor&& visitor) {
  return visit_enum<kOperators.size()>(op, std::forward<Visitor>(visitor));
}

}  // namespace rb
