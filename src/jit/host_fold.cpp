#include "jit/host_fold.h"

#include <cmath>
#include <cstring>

#include "jit/scalar_operator.h"

namespace rb {
namespace {

template <class Operator>
void fold(std::span<const std::byte> partials, std::uint64_t& answer_bits) {
  auto total = Operator::identity();
  for (std::size_t at = 0; at < partials.size(); at += sizeof total) {
    typename Operator::Acc partial;
    std::memcpy(&partial, partials.data() + at, sizeof partial);
    total = Operator::combine(total, partial);
  }
  const auto answer = Operator::finish(total);
  std::memcpy(&answer_bits, &answer, sizeof answer);
}

using PlainFold = std::uint64_t (*)(const Problem&, std::span<const std::byte>,
                                    std::span<const std::byte>, std::size_t);

template <class Operator>
std::uint64_t fold_numbers(const Problem& problem, std::span<const std::byte> partials,
                           std::span<const std::byte> indices, std::size_t index_bytes) {
  auto total = Operator::identity();
  typename Operator::Element partial;
  for (std::size_t k = 0; k < partials.size() / sizeof partial; ++k) {
    std::memcpy(&partial, partials.data() + k * sizeof partial, sizeof partial);
    std::uint64_t index = 0;
    if (index_bytes > 0) {
      index = index_in(indices.subspan(k * index_bytes, index_bytes));
      index -= is_iamax(problem.op) ? 1 : 0;
      if (index >= problem.n) continue;  // the group had no element
    }
    total = Operator::combine(total, Operator::lift(partial, partial, index));
  }
  return Value::of(problem.result_type(), Operator::finish(total)).bits;
}

}  // namespace

HostFold host_fold(Op op, Type type) {
  return visit_scalar_operator<HostFold>(op, type, []<class Operator>(Operator) {
    return HostFold{sizeof(typename Operator::Acc), fold<Operator>};
  });
}

Op combining(Op op) {
  return info(op).family == Family::additive || info(op).family == Family::norm ? Op::sum : op;
}

Value fold_plain(const Problem& problem, std::span<const std::byte> partials,
                 std::span<const std::byte> indices, std::size_t index_bytes) {
  const auto fold = visit_scalar_operator<PlainFold>(
      combining(problem.op), info(problem.type).arithmetic,
      []<class Operator>(Operator) { return fold_numbers<Operator>; });
  const Value total{problem.result_type(), fold(problem, partials, indices, index_bytes)};
  if (problem.op != Op::nrm2) return total;
  return total.type == Type::f32 ? Value::of(total.type, std::sqrt(total.as<float>()))
                                 : Value::of(total.type, std::sqrt(total.as<double>()));
}

Value empty_partial(Op op, Type type) {
  if (is_iamax(op)) return {info(type).arithmetic, 0};
  return fold_plain({op == Op::argmin   ? Op::min
                     : op == Op::argmax ? Op::max
                                        : op,
                     type},
                    {}, {}, 0);
}

std::int64_t index_in(std::span<const std::byte> bytes) {
  Value index;
  std::memcpy(&index.bits, bytes.data(), bytes.size());
  return bytes.size() == 4 ? index.as<std::int32_t>() : index.as<std::int64_t>();
}

}  // namespace rb
