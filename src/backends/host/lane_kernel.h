// The vector kernels that reduce many outputs at once, one in each lane.
#pragma once

#include <cstddef>
#include <cstdint>

#include "backends/host/gather.h"
#include "core/problem.h"

namespace rb::host {

// The lanes of the widest vector. Kernels read and keep whole vectors, so up to this many elements
// after each row or run must be readable, and as many lanes after the last output are overwritten.
inline constexpr std::size_t kMostLanes = 16;

// The rows that one call adds in registers, before it updates the totals in memory.
inline constexpr std::uint64_t kRowsAtOnce = 8;

// The accumulators of consecutive outputs: an array for each of an accumulator's fields.
struct Totals {
  std::byte* first;
  std::size_t pitch;  // bytes from one field's array to the next
};

// What a call adds to. If it is fresh, it holds anything and is overwritten.
struct Target {
  Totals totals;
  bool fresh;
  Totals spare;  // as large, and free for the call to use
};

// With one input, `y` equals `x`.
struct Elements {
  const std::byte* x;
  const std::byte* y;
  // For a variance, an element of each output, from which the others' distances are summed. Null
  // stands for each output's first element in this call.
  const std::byte* origins;
  std::uint64_t first_index;  // of that element, within its output
  std::int64_t ahead = 0;     // bytes from each element to what is worth prefetching
};

// A matrix with a column for each output.
struct Block : Elements {
  std::size_t rows;
  std::size_t width;
  std::int64_t pitch;        // elements from row to row
  std::uint64_t index_step;  // and indices
};

// A run of contiguous elements for each output.
struct Runs : Elements {
  std::size_t count;
  std::int64_t length;  // of each, or the greatest
  std::int64_t pitch;   // elements from run to run
  // Runs that differ in length, or are not evenly spaced, are listed instead.
  const std::int64_t* starts = nullptr;
  const std::int64_t* lengths = nullptr;
  // If not 0, the runs are Traits::together bands of this many, and each band is read as a stream.
  // The totals are then those of each band's first run, of each band's second, and so on.
  std::int64_t band = 0;

  [[nodiscard]] std::int64_t start_of(std::size_t run) const {
    return starts != nullptr ? starts[run] : static_cast<std::int64_t>(run) * pitch;
  }
  [[nodiscard]] std::int64_t length_of(std::size_t run) const {
    return lengths != nullptr ? lengths[run] : length;
  }
};

// How many elements each output had.
struct Lengths {
  double of_all;
  const double* of_each = nullptr;  // where they differ
};

// The type of the elements that a kernel takes. Others are converted first.
inline Type lane_type(const Problem& problem) { return info(problem.working_type()).arithmetic; }

class LaneKernel {
 public:
  // Makes `count` contiguous rows of `length` words the columns of a matrix with this pitch.
  // `count` is a multiple of kMostLanes.
  using Transpose = void (*)(std::byte* to, std::size_t pitch, const std::byte* rows,
                             std::size_t count, std::size_t length);

  struct Traits {
    std::size_t fields;      // of an accumulator
    std::size_t lane_bytes;  // of a field
    bool takes_origins;
    std::size_t together;  // the runs that are read at once
    Transpose transpose_elements;
    Transpose transpose_fields;
    decltype(Gather::strided) gather_f16;  // with the instruction that converts them
  };

  explicit LaneKernel(Traits traits) : traits_(traits) {}
  virtual ~LaneKernel() = default;

  [[nodiscard]] const Traits& traits() const { return traits_; }
  [[nodiscard]] Totals from_output(Totals totals, std::size_t output) const {
    return {totals.first + output * traits_.lane_bytes, totals.pitch};
  }

  virtual void across(const Block& block, const Target& target) const = 0;
  virtual void along(const Runs& runs, const Target& target) const = 0;
  // Adds `from`, whose indices are too low by `shift`.
  virtual void merge(Totals into, Totals from, std::size_t count, std::uint64_t shift) const = 0;
  // Writes exactly `count` answers. Lists the outputs whose answers are in doubt, and returns their
  // number. The answer for an output without elements may be anything.
  virtual std::size_t finish(Totals totals, std::size_t count, Lengths lengths, std::byte* out,
                             std::uint32_t* doubts) const = 0;

 private:
  Traits traits_;
};

}  // namespace rb::host
