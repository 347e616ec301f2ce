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
  explicit IntegerOracle(Type type) : type_(type) {}

  void add(std::span<const std::byte> x, std::span<const std::byte> y) override {
    if (y.empty()) y = x;
    std::mutex mutex;
    for_each_chunk(x.size() / sizeof(Unsigned), [&](std::size_t begin, std::size_t end) {
      const Unsigned part = vectorised([=] {
        Unsigned total = kIdentity;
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
  static constexpr Unsigned kIdentity = std::is_same_v<Combine, std::bit_and<>> ? ~Unsigned{0} : 0;
  Type type_;
  Unsigned total_ = kIdentity;
};

template <class Unsigned>
std::unique_ptr<Oracle> of_width(Op op, Type type) {
  if (definition(op).of != Of::value) {
    return std::make_unique<IntegerOracle<Unsigned, std::plus<>, true>>(type);
  }
  const Answer answer = definition(op).answer;
  if (answer == Answer::all_bits)
    return std::make_unique<IntegerOracle<Unsigned, std::bit_and<>>>(type);
  if (answer == Answer::any_bits)
    return std::make_unique<IntegerOracle<Unsigned, std::bit_or<>>>(type);
  if (answer == Answer::parity)
    return std::make_unique<IntegerOracle<Unsigned, std::bit_xor<>>>(type);
  return std::make_unique<IntegerOracle<Unsigned, std::plus<>>>(type);
}

}  // namespace

std::unique_ptr<Oracle> integer_oracle(Op op, Type type) {
  return info(type).bytes == 4 ? of_width<std::uint32_t>(op, type)
                               : of_width<std::uint64_t>(op, type);
}

}  // namespace rb
