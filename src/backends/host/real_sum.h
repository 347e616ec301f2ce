#pragma once

#include <functional>
#include <utility>

#include "backends/host/partial.h"

namespace rb::host {

// A sum of reals. The pieces' sums enter a total of about 106 bits, so the error does not grow
// with n.
class RealSum final : public Partial {
 public:
  using PieceSum = std::function<DoubleDouble(const Piece&)>;

  // `kernel` may be null.
  RealSum(const Problem& problem, SumKernel kernel, PieceSum piece_sum)
      : Partial(problem),
        type_(problem.result_type()),
        kernel_(kernel),
        piece_sum_(std::move(piece_sum)) {}

  void reduce(Range range) override {
    total_ = {};
    reader.walk(
        range, kernel_ != nullptr,
        [&](const Tile& tile) {
          for (const DoubleDouble sum : kernel_(tile, 1)) total_.add(sum);
        },
        [&](const Piece& piece) { total_.add(piece_sum_(piece)); });
  }

  void merge(const Partial& later) override {
    total_.add(static_cast<const RealSum&>(later).total_);
  }

  [[nodiscard]] Value finish() const override { return real_value(type_, total_.rounded()); }

 private:
  Type type_;
  SumKernel kernel_;
  PieceSum piece_sum_;
  DoubleDouble total_;
};

}  // namespace rb::host
