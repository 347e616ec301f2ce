#pragma once

#include <cmath>
#include <limits>

#include "backends/host/partial.h"
#include "backends/host/scalar_loop.h"
#include "backends/host/terms.h"

namespace rb::host {

// nrm2. A tile's squares are summed as they are; if that sum shows that they overflowed or may
// have underflowed, the tile, now in cache, is summed again scaled by a power of two.
class Norm final : public Partial {
 public:
  Norm(const Problem& problem, const Kernels& kernels)
      : Partial(problem),
        type_(problem.result_type()),
        scaling_(type_ == Type::f32 ? Scaling{0x1p-100, 0x1p90, 0x1p-75}
                                    : Scaling{0x1p-900, 0x1p600, 0x1p-600}),
        kernel_(kernels.norm(scalar_of(problem.type))),
        over_elements_(problem.op, problem.type) {}

  void reduce(Range range) override {
    squares_ = 0;
    reader.walk(
        range, kernel_ != nullptr, [&](const Tile& tile) { squares_ += squares_of(tile); },
        [&](const Piece& piece) {
          const long double norm = over_elements_(piece).to_double();
          squares_ += norm * norm;
        });
  }

  void merge(const Partial& later) override {
    squares_ += static_cast<const Norm&>(later).squares_;
  }

  [[nodiscard]] Value finish() const override { return real_value(type_, std::sqrt(squares_)); }

 private:
  static_assert(std::numeric_limits<long double>::max_exponent > 2 * 1074 + 64,
                "long double must hold the squares of all f64 values");

  struct Scaling {
    double least_sound_sum;  // what underflow can take from such a sum is far below its last bit
    double up;               // makes the square of the smallest subnormal normal
    double down;             // keeps a tile of the largest squares finite
  };

  [[nodiscard]] double scaled_squares(const Tile& tile, double scale) const {
    double sum = 0;
    for (const DoubleDouble piece : kernel_(tile, scale)) sum += piece.high;
    return sum;
  }

  [[nodiscard]] long double squares_of(const Tile& tile) const {
    const double sum = scaled_squares(tile, 1);
    const bool overflowed = std::isinf(sum);
    if (!overflowed && !(sum < scaling_.least_sound_sum)) return sum;
    const double scale = overflowed ? scaling_.down : scaling_.up;
    return static_cast<long double>(scaled_squares(tile, scale)) / scale / scale;
  }

  Type type_;
  Scaling scaling_;
  SumKernel kernel_;
  ScalarLoop over_elements_;
  long double squares_ = 0;
};

}  // namespace rb::host
