#pragma once

#include <functional>

#include "backends/host/kernels.h"
#include "backends/host/threaded_reducer.h"

namespace rb::host {

// A sum of reals. The pieces' sums enter a total of about 106 bits, so the error does not grow
// with n.
struct RealSum : Method {
  using Partial = DoubleDouble;

  Partial reduce(const Reader& reader, Range range, std::byte* /*scratch*/) const {
    DoubleDouble total;
    reader.walk(
        range, kernel != nullptr,
        [&](const Tile& tile) {
          for (const DoubleDouble sum : kernel(tile, 1)) total.add(sum);
        },
        [&](const Piece& piece) { total.add(piece_sum(piece)); });
    return total;
  }

  static void merge(const Reader& /*reader*/, Partial& total, Partial later) { total.add(later); }

  [[nodiscard]] Value finish(Partial total) const { return Value::rounded(type, total.rounded()); }

  Type type;         // of the result
  SumKernel kernel;  // may be null
  std::function<DoubleDouble(const Piece&)> piece_sum;
};

}  // namespace rb::host
