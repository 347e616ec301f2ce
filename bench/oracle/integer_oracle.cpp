// Wrapping sums and bitwise operators, in which signed and unsigned types have the same bits.

#include <functional>
#include <mutex>

#include "inputs/parallel.h"
#include "inputs/scalar.h"
#include "oracle/oracle.h"

namespace rb {
namespace {

template <class Unsigned, class Combine, bool kProducts = false>
class IntegerOracle final : public Oracle {
 public:
  IntegerOracle(Type type, Unsigned identity)
      : type_(type), identity_(identity), total_(identity) {}

  void add(std::span<const std::byte> x, std::span<const std::byte> y) override {
    if (y.empty()) y = x;
    std::mutex mutex;
    for_each_chunk(x.size() / sizeof(Unsigned), [&](std::size_t begin, std::size_t end) {
      const Unsigned part = vectorised([=, identity = identity_] {
        Unsigned total = identity;
        for (auto i = begin; i < end; ++i) {
          const Unsigned factor = kProducts ? load<Unsigned>(y.data(), i) : 1;
          total = Combine{}(total, load<Unsigned>(x.data(), i) * factor);
        }
        return total;
      });
      const std::scoped_lock lock(mutex);
      total_ = Combine{}(total_, part);
    });
  }

  Expected finish() override { return {Value::of(type_, total_)}; }

 private:
  Type type_;
  Unsigned identity_;
  Unsigned total_;
};

template <class Unsigned>
std::unique_ptr<Oracle> of_width(Op op, Type type) {
  if (definition(op).of != Of::value) {
    return std::make_unique<IntegerOracle<Unsigned, std::plus<>, true>>(type, 0);
  }
  switch (definition(op).answer) {
    case Answer::all_bits:
      return std::make_unique<IntegerOracle<Unsigned, std::bit_and<>>>(type, ~Unsigned{0});
    case Answer::any_bits:
      return std::make_unique<IntegerOracle<Unsigned, std::bit_or<>>>(type, 0);
    case Answer::parity:
      return std::make_unique<IntegerOracle<Unsigned, std::bit_xor<>>>(type, 0);
    default:
      return std::make_unique<IntegerOracle<Unsigned, std::plus<>>>(type, 0);
  }
}

}  // namespace

std::unique_ptr<Oracle> integer_oracle(Op op, Type type) {
  return info(type).bytes == 4 ? of_width<std::uint32_t>(op, type)
                               : of_width<std::uint64_t>(op, type);
}

}  // namespace rb
