#pragma once

#include <cmath>
#include <limits>
#include <type_traits>

#include "core/operator.h"

namespace rb::host {

template <class T>
inline constexpr bool kIsHalf = std::is_same_v<T, F16> || std::is_same_v<T, BF16>;

// The type that arithmetic on a stored T is done in.
template <class T>
using Arithmetic = std::conditional_t<kIsHalf<T>, float, T>;

template <class T>
Arithmetic<T> widened(T x) {
  if constexpr (kIsHalf<T>) {
    return to_float(x);
  } else {
    return x;
  }
}

constexpr bool multiplies(Op op) { return op == Op::dot || op == Op::sumsq; }

// One term of a sum of reals, not yet rounded: left * right.
template <class Real>
struct Factors {
  Real left;
  Real right;
};

template <Op op, class T>
Factors<Arithmetic<T>> factors_of(T x, T y) {
  const auto left = widened(x);
  if constexpr (op == Op::dot) return {left, widened(y)};
  if constexpr (op == Op::sumsq) return {left, left};
  return {op == Op::asum ? std::abs(left) : left, 1};
}

constexpr bool is_real_sum(Op op, Type type) {
  return info(op).family == Family::additive && info(type).type_class == kReals;
}

// Returns pick.operator()<op, T>(), where T stores `type`, for a pair that is_real_sum().
template <class Pick>
auto visit_real_sum(Op op, Type type, const Pick& pick) {
  const auto with_type = [&]<Op kOp>() {
    if (type == Type::f16) return pick.template operator()<kOp, F16>();
    if (type == Type::bf16) return pick.template operator()<kOp, BF16>();
    if (type == Type::f32) return pick.template operator()<kOp, float>();
    return pick.template operator()<kOp, double>();
  };
  if (op == Op::sum) return with_type.template operator()<Op::sum>();
  if (op == Op::dot) return with_type.template operator()<Op::dot>();
  if (op == Op::sumsq) return with_type.template operator()<Op::sumsq>();
  return with_type.template operator()<Op::asum>();
}

}  // namespace rb::host
