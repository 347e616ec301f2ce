#pragma once

#include "core/operator.h"
#include "dialect/cpp.h"

namespace rb {
namespace dialect {

// kernels/ops/<op>.h compiled as C++, for each type on which the operator is defined:
//   Element, Acc, Answer
//   Acc identity();  Acc lift(Element x, Element y, Index i);
//   Acc combine(Acc, Acc);  Answer finish(Acc);
// Integers are unsigned here, so that they wrap, and f16 and bf16 elements are their bits.
template <Op, Type>
struct ScalarOperator;

#define FUNC static
#define DDOF 0
#include "scalar_operators.inc"
#undef DDOF
#undef FUNC

}  // namespace dialect

using dialect::ScalarOperator;

template <class Operator>
typename Operator::Answer finished(const typename Operator::Acc& total, std::uint64_t ddof) {
  if constexpr (requires { Operator::finish_with(total, ddof); }) {
    return Operator::finish_with(total, ddof);
  } else {
    return Operator::finish(total);
  }
}

// Calls `visitor` with a ScalarOperator. The operator must be defined on the type.
template <class Returned, class Visitor>
Returned visit_scalar_operator(Op op, Type type, Visitor visitor) {
  return visit(op, [&](auto op_tag) {
    return visit(type, [&](auto type_tag) -> Returned {
      constexpr Op kOp = decltype(op_tag)::value;
      constexpr Type kType = decltype(type_tag)::value;
      if constexpr (is_defined(kOp, kType)) {
        return visitor(ScalarOperator<kOp, kType>{});
      } else {
        return {};
      }
    });
  });
}

}  // namespace rb
