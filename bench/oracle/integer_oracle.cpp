// Wrapping sums and bitwise operators, in which signed and unsigned types have the same bits.

#include <functional>

#include "inputs/scalar.h"
#include "oracle/tally.h"

namespace rb {
namespace {

template <class Unsigned, class Combine, bool kProducts = false>
struct IntegerTally {
  void add(const std::byte* x, const std::byte* y, std::size_t count) {
    total = vectorised_if_long(count, [=, sum = total]() mutable {
      for (std::size_t i = 0; i < count; ++i) {
        const Unsigned factor = kProducts ? load<Unsigned>(y, i) : 1;
        sum = Combine{}(sum, load<Unsigned>(x, i) * factor);
      }
      return sum;
    });
  }
  void merge(const IntegerTally& later) { total = Combine{}(total, later.total); }
  [[nodiscard]] Expected finish() const { return {Value::of(type, total)}; }

  Type type;
  Unsigned total = std::is_same_v<Combine, std::bit_and<>> ? ~Unsigned{0} : 0;
};

template <class Unsigned>
std::unique_ptr<Oracle> of_width(Op op, Type type) {
  if (definition(op).of != Of::value)
    return oracle_of(type, IntegerTally<Unsigned, std::plus<>, true>{type});
  switch (definition(op).answer) {
    case Answer::all_bits:
      return oracle_of(type, IntegerTally<Unsigned, std::bit_and<>>{type});
    case Answer::any_bits:
      return oracle_of(type, IntegerTally<Unsigned, std::bit_or<>>{type});
    case Answer::parity:
      return oracle_of(type, IntegerTally<Unsigned, std::bit_xor<>>{type});
    default:
      return oracle_of(type, IntegerTally<Unsigned, std::plus<>>{type});
  }
}

}  // namespace

std::unique_ptr<Oracle> integer_oracle(Op op, Type type) {
  return info(type).bytes == 4 ? of_width<std::uint32_t>(op, type)
                               : of_width<std::uint64_t>(op, type);
}

}  // namespace rb
