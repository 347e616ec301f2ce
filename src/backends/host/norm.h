#pragma once

#include <cmath>
#include <limits>

#include "backends/host/kernels.h"
#include "backends/host/scalar_loop.h"
#include "backends/host/threaded_reducer.h"

namespace rb::host {

// nrm2. A tile's squares are summed as they are; if that sum shows that they overflowed or may
// have underflowed, the tile, now in cache, is summed again scaled by a power of two.
class Norm : public Method {
 public:
  using Partial = long double;  // the sum of the squares

  Norm(const Problem& problem, const Kernels& kernels)
      : type_(problem.result_type()),
        scaling_(type_ == Type::f32 ? Scaling{0x1p-100, 0x1p90, 0x1p-75}
                                    : Scaling{0x1p-900, 0x1p600, 0x1p-600}),
        kernel_(kernels.norm(scalar_of(problem.type))),
        over_elements_(problem.op, problem.type) {}

  Partial reduce(const Reader& reader, Range range, std::byte* /*scratch*/) const {
    long double squares = 0;
    reader.walk(
        range, kernel_ != nullptr, [&](const Tile& tile) { squares += squares_of(tile); },
        [&](const Piece& piece) {
          const long double norm = over_elements_(piece).to_double();
          squares += norm * norm;
        });
    return squares;
  }

  static void merge(const Reader& /*reader*/, Partial& total, Partial later) { total += later; }

  [[nodiscard]] Value finish(Partial total) const {
    return Value::rounded(type_, std::sqrt(total));
  }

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
};

}  // namespace rb::host
