// An oracle for any family of operators. The family supplies a tally, which stands for some
// consecutive elements and works on one thread:
//
//   void add(const std::byte* x, const std::byte* y, std::size_t count);  // at most kChunk
//   void merge(const Tally& later);
//   Expected finish() const;
//   Expected alone(x, y, count) const;  // optional: quicker than add() and finish() on a copy
#pragma once

#include <bit>
#include <cmath>
#include <new>
#include <vector>

#include "core/problem.h"
#include "inputs/parallel.h"
#include "inputs/scalar.h"
#include "oracle/oracle.h"

namespace rb {

template <class Tally>
class TallyingOracle final : public Oracle {
 public:
  TallyingOracle(Type type, const Tally& empty)
      : bytes_(info(type).bytes), empty_(empty), all_(empty) {}

  void add(Elements x, Elements y) override {
    if (y.empty()) y = x;
    const std::size_t count = x.size() / bytes_;
    if (count <= kChunk) return all_.add(x.data(), y.data(), count);
    std::vector<Tally> parts(ceil_div(count, kChunk), empty_);
    for_each_chunk(count, [&](std::size_t begin, std::size_t end) {
      parts[begin / kChunk].add(&x[begin * bytes_], &y[begin * bytes_], end - begin);
    });
    for (const Tally& part : parts) all_.merge(part);
  }

  void merge(const Oracle& later) override {
    all_.merge(static_cast<const TallyingOracle&>(later).all_);
  }

  [[nodiscard]] Expected finish() const override { return all_.finish(); }

  void solve(Elements x, Elements y, std::span<const std::uint64_t> cuts,
             std::span<Expected> truths) const override {
    if (y.empty()) y = x;
    for (std::size_t k = 0; k < truths.size(); ++k) {
      const std::size_t at = (cuts[k] - cuts[0]) * bytes_;
      // Made in place: copying fields that were just stored stalls the processor.
      new (&truths[k]) Expected(alone(x.data() + at, y.data() + at, cuts[k + 1] - cuts[k]));
    }
  }

 private:
  Expected alone(const std::byte* x, const std::byte* y, std::size_t count) const {
    if constexpr (requires { empty_.alone(x, y, count); }) {
      return empty_.alone(x, y, count);
    } else {
      Tally tally = empty_;
      tally.add(x, y, count);
      return tally.finish();
    }
  }

  std::size_t bytes_;
  Tally empty_;
  Tally all_;
};

template <class Tally>
std::unique_ptr<Oracle> oracle_of(Type type, const Tally& empty) {
  return std::make_unique<TallyingOracle<Tally>>(type, empty);
}

// Runs a loop over `count` elements, in wide vectors if there are enough to fill some.
template <class Loop>
auto vectorised_if_long(std::size_t count, Loop loop) {
  return count < 32 ? loop() : vectorised(loop);
}

// As visit(), with the type of the scalars of a real or complex type.
template <class Visitor>
std::unique_ptr<Oracle> visit_float(Type type, Visitor visitor) {
  switch (scalar_of(type)) {
    case Type::f16:
      return visitor(std::integral_constant<Type, Type::f16>());
    case Type::bf16:
      return visitor(std::integral_constant<Type, Type::bf16>());
    case Type::f32:
      return visitor(std::integral_constant<Type, Type::f32>());
    default:
      return visitor(std::integral_constant<Type, Type::f64>());
  }
}

// Rounds a true result to what reductions of `type` return.
template <Type type>
Expected rounded_once(long double result, long double magnitude, bool has_nan) {
  constexpr Type kResult = info(type).arithmetic;
  const auto number = static_cast<Stored<kResult>>(result);
  return {{kResult, std::bit_cast<Word<kResult>>(number)},
          std::isfinite(number) ? result - number : 0,
          magnitude,
          has_nan};
}

}  // namespace rb
