#pragma once

#include <vector>

#include "backends/host/lane_kernel.h"
#include "backends/host/places.h"

namespace rb::host {

// How a batch of outputs reaches the lanes of a kernel.
enum class Walk {
  across,     // neighbouring outputs lie side by side, as columns do
  along,      // each output's elements are read in turn, as rows are
  transposed  // short outputs are first made the columns of a small matrix
};

// From this length a row is read as a matrix of one column, which gives it several streams.
inline constexpr std::uint64_t kLongRow = 1 << 15;
// Below this length, folding a row's lanes costs more than transposing it.
inline constexpr std::uint64_t kShortRow = 17;
// Outputs in a batch that is not walked across.
inline constexpr std::uint64_t kMostRows = 1024;
// A batch of a multiple of this many rows is read as several streams.
inline constexpr std::uint64_t kBandedRows = 4 * kMostLanes;
inline constexpr std::uint64_t kMostSegments = 128;
// The elements that are gathered at a time.
inline constexpr std::uint64_t kStageLength = 4096;

// A problem's dimensions, in the order that reads memory best.
struct Layout {
  // A batch has at most `strip` outputs.
  Layout(const Problem& problem, std::uint64_t strip);

  [[nodiscard]] std::uint64_t batches() const { return outputs / period * batches_per_period; }
  // The outputs of a batch, counted through `kept`.
  [[nodiscard]] Range batch(std::uint64_t index) const {
    const Range within = share_of(period, batch_size, index % batches_per_period);
    return {index / batches_per_period * period + within.first, within.count};
  }

  Type type;  // of what the strides count: a complex number that is summed counts as its two parts
  std::int64_t offset;
  std::vector<Dimension> reduced;
  std::vector<Dimension> kept;    // never empty
  std::vector<Dimension> stored;  // `kept` with the output's strides; empty if it is in that order
  std::uint64_t length = 1;
  std::uint64_t outputs;
  Walk walk = Walk::along;
  std::uint64_t period;  // no batch crosses a multiple of this
  std::uint64_t batch_size;
  std::uint64_t batches_per_period;

 private:
  void sort_reduced();
  bool turn_across();
};

}  // namespace rb::host
