#include "jit/host_fold.h"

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

}  // namespace

HostFold host_fold(Op op, Type type) {
  return visit_scalar_operator<HostFold>(op, type, []<class Operator>(Operator) {
    return HostFold{sizeof(typename Operator::Acc), fold<Operator>};
  });
}

}  // namespace rb
