#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "backends/host/double_double.h"
#include "backends/host/exponent_bins.h"
#include "backends/host/lane_kernel.h"
#include "backends/host/tile.h"
#include "core/operator.h"

namespace rb::host {

// How a kernel adds up the terms of a sum of reals.
enum class Summation {
  plain,        // in the arithmetic type
  wide,         // in f64; for narrower types
  compensated,  // in f64 with the rounding errors beside it; for f64
  split,        // whole parts and fractions of scale * term apart; for terms that fit an f64
};

// The sum of each piece. `scale` is a power of two that only `split` and norm kernels use.
using SumKernel = PerStream<DoubleDouble> (*)(const Tile& tile, double scale);
// The `split` sum for products of f64, each taken as three terms that fit an f64.
using ProductKernel = PerStream<std::array<DoubleDouble, 3>> (*)(const Tile& tile, double scale);
// The sum of a tile of f32 or bf16, in slices at fixed bit positions. Nothing is lost, whatever the
// inexact flag says. If there are `bins`, the last piece goes to those instead.
using SliceKernel = std::array<double, 7> (*)(const Tile& tile, TermBins<float>* bins);
// For each piece, the bits of one number of the arithmetic type.
using UnroundedKernel = PerStream<std::uint64_t> (*)(const Tile& tile);
// The exclusive or of whole lines, equally many from each stream.
using ReadKernel = std::uint32_t (*)(std::span<const std::uint32_t> words);

// The vector kernels of one instruction set. Each function returns null where there is none.
class Kernels {
 public:
  virtual ~Kernels() = default;

  [[nodiscard]] virtual SumKernel sum(Summation /*how*/, Term /*term*/, Type /*real*/) const {
    return nullptr;
  }
  [[nodiscard]] virtual ProductKernel f64_products(Term /*term*/) const { return nullptr; }
  [[nodiscard]] virtual SliceKernel slices(Term /*term*/, Type /*real*/) const { return nullptr; }
  // Sums the squares of scale * x.
  [[nodiscard]] virtual SumKernel norm(Type /*real*/) const { return nullptr; }
  // For what needs no rounding: the answer of an integer, bitwise or extreme operator, and the
  // winning value or magnitude of a position operator.
  [[nodiscard]] virtual UnroundedKernel unrounded(Op /*op*/, Type /*type*/) const {
    return nullptr;
  }
  [[nodiscard]] virtual ReadKernel read(std::size_t /*streams*/) const { return nullptr; }

  using Lanes = std::unique_ptr<const LaneKernel>;
  [[nodiscard]] virtual Lanes tuned_lanes(const Problem& /*problem*/) const { return nullptr; }
  // Its answers are correctly rounded, or in doubt.
  [[nodiscard]] virtual Lanes certified_lanes(const Problem& /*problem*/) const { return nullptr; }
  // Its answers are partials, or in doubt.
  [[nodiscard]] virtual Lanes partial_lanes(const Problem& /*problem*/) const { return nullptr; }
};

}  // namespace rb::host
