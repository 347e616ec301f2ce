#include "jit/host_fold.h"

#include <cstring>

#include "core/value.h"
#include "jit/scalar_operator.h"

namespace rb {
namespace {

template <class Operator>
auto accumulator_at(const std::byte* address) {
  typename Operator::Acc accumulator;
  std::memcpy(&accumulator, address, sizeof accumulator);
  return accumulator;
}

template <class Operator>
void add_partials(HostFold::Total& total, std::span<const std::byte> partials) {
  auto running = accumulator_at<Operator>(total.data());
  for (std::size_t at = 0; at < partials.size(); at += sizeof running) {
    running = Operator::combine(running, accumulator_at<Operator>(&partials[at]));
  }
  std::memcpy(total.data(), &running, sizeof running);
}

template <class Operator>
std::uint64_t answer_bits(const HostFold::Total& total) {
  return Value::of({}, Operator::finish(accumulator_at<Operator>(total.data()))).bits;
}

}  // namespace

HostFold host_fold(Op op, Type type) {
  return visit_scalar_operator<HostFold>(op, type, []<class Operator>(Operator) {
    const auto identity = Operator::identity();
    static_assert(sizeof identity <= kMostAccumulatorBytes);
    HostFold fold{sizeof identity, {}, add_partials<Operator>, answer_bits<Operator>};
    std::memcpy(fold.identity.data(), &identity, sizeof identity);
    return fold;
  });
}

}  // namespace rb
