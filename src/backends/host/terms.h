#pragma once

#include <cmath>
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

// One term of a sum of reals, not yet rounded: left * right.
template <class Real>
struct Factors {
  Real left;
  Real right;
};

template <Term kind, class T>
Factors<Arithmetic<T>> factors_of(T x, T y) {
  const auto left = widened(x);
  if constexpr (kind == Term::product) return {left, widened(y)};
  if constexpr (kind == Term::square) return {left, left};
  return {kind == Term::magnitude ? std::abs(left) : left, 1};
}

// Returns pick.operator()<kind, T>(), where T stores the real `type`.
template <class Pick>
auto visit_real_sum(Term kind, Type type, const Pick& pick) {
  const auto with_type = [&]<Term kTerm>() {
    if (type == Type::f16) return pick.template operator()<kTerm, F16>();
    if (type == Type::bf16) return pick.template operator()<kTerm, BF16>();
    if (type == Type::f32) return pick.template operator()<kTerm, float>();
    return pick.template operator()<kTerm, double>();
  };
  if (kind == Term::element) return with_type.template operator()<Term::element>();
  if (kind == Term::product) return with_type.template operator()<Term::product>();
  if (kind == Term::square) return with_type.template operator()<Term::square>();
  return with_type.template operator()<Term::magnitude>();
}

}  // namespace rb::host
