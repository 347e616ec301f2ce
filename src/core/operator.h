#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <utility>

#include "core/type.h"

namespace rb {

enum class Family { additive, norm, extreme, position, bitwise, mean, variance, logsumexp };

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
  std::optional<Op> nan_form_of{};  // it is that operator, over the elements that are not NaN

  [[nodiscard]] constexpr int inputs() const { return term == Term::product ? 2 : 1; }
  [[nodiscard]] constexpr bool skips_nan() const { return nan_form_of.has_value(); }
  [[nodiscard]] constexpr bool takes_root() const {
    return id == Op::nrm2 || nan_form_of.value_or(id) == Op::std;
  }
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
  {Op::mean,       "mean",       Family::mean,     Term::element,   kReals,              Op::mean,    0,
   "sum of the elements over their count"},
  {Op::var,        "var",        Family::variance, Term::element,   kReals,              Op::var,     0,
   "variance: the squared deviations from the mean, summed, over count - ddof"},
  {Op::std,        "std",        Family::variance, Term::element,   kReals,              Op::std,     0,
   "standard deviation: the root of the variance"},
  {Op::logsumexp,  "logsumexp",  Family::logsumexp, Term::element,  kReals,              Op::logsumexp, 0,
   "logarithm of the sum of the exponentials, without overflow"},
  {Op::nansum,     "nansum",     Family::additive, Term::element,   kReals,              Op::sum,     0,
   "sum of the elements that are not NaN", Op::sum},
  {Op::nanmean,    "nanmean",    Family::mean,     Term::element,   kReals,              Op::nanmean, 0,
   "mean of the elements that are not NaN", Op::mean},
  {Op::nanvar,     "nanvar",     Family::variance, Term::element,   kReals,              Op::nanvar,  0,
   "variance of the elements that are not NaN", Op::var},
  {Op::nanstd,     "nanstd",     Family::variance, Term::element,   kReals,              Op::nanstd,  0,
   "standard deviation of the elements that are not NaN", Op::std},
  {Op::nanmin,     "nanmin",     Family::extreme,  Term::element,   kReals,              Op::nanmin,  0,
   "smallest element that is not NaN; NaN if there is none", Op::min},
  {Op::nanmax,     "nanmax",     Family::extreme,  Term::element,   kReals,              Op::nanmax,  0,
   "largest element that is not NaN; NaN if there is none", Op::max},
});
// clang-format on

constexpr const Operator& info(Op op) { return kOperators.at(static_cast<std::size_t>(op)); }

constexpr bool is_defined(Op op, Type type) {
  return (info(op).type_classes & info(type).type_class) != 0;
}

constexpr bool is_real_sum(Op op, Type type) {
  return info(op).family == Family::additive && info(type).type_class == kReals;
}

// Whether the strategy `exact` can round its true result.
constexpr bool has_exact_form(Op op, Type type) {
  const Family family = info(op).family;
  return is_real_sum(op, type) ||
         (is_defined(op, type) &&
          (family == Family::norm || family == Family::mean || family == Family::variance));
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
