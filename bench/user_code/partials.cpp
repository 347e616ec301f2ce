#include "user_code/partials.h"

#include <cmath>
#include <cstring>

#include "jit/scalar_operator.h"

namespace rb {
namespace {

using NumberFold = std::uint64_t (*)(const Problem&, std::span<const std::byte>,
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
      index -= info(problem.op).first_index;
      if (index >= problem.n()) continue;  // the group had no element
    }
    total = Operator::combine(total, Operator::lift(partial, partial, index));
  }
  return Value::of(problem.result_type(), Operator::finish(total)).bits;
}

}  // namespace

bool has_partials(Op op) {
  const Family family = info(op).family;
  return family != Family::mean && family != Family::variance && family != Family::logsumexp;
}

Op combining(Op op) {
  return info(op).family == Family::additive || info(op).family == Family::norm ? Op::sum : op;
}

Value fold_user_partials(const Problem& problem, std::span<const std::byte> partials,
                         std::span<const std::byte> indices, std::size_t index_bytes) {
  const auto fold = visit_scalar_operator<NumberFold>(
      combining(problem.op), info(problem.type).arithmetic,
      []<class Operator>(Operator) { return fold_numbers<Operator>; });
  const Value total{problem.result_type(), fold(problem, partials, indices, index_bytes)};
  if (problem.op != Op::nrm2) return total;
  return total.type == Type::f32 ? Value::of(total.type, std::sqrt(total.as<float>()))
                                 : Value::of(total.type, std::sqrt(total.as<double>()));
}

Value empty_partial(Op op, Type type) {
  const bool is_moment = info(op).family == Family::mean || info(op).family == Family::variance;
  if (is_moment || info(op).term == Term::magnitude) return {info(type).arithmetic, 0};
  return fold_user_partials({info(op).of_values, type}, {}, {}, 0);
}

std::int64_t index_in(std::span<const std::byte> bytes) {
  Value index;
  std::memcpy(&index.bits, bytes.data(), bytes.size());
  return bytes.size() == 4 ? index.as<std::int32_t>() : index.as<std::int64_t>();
}

}  // namespace rb
