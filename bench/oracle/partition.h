#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/problem.h"
#include "inputs/digest.h"
#include "inputs/source.h"

namespace rb {

// An element's place in the output that it belongs to.
struct Place {
  std::uint64_t output;
  std::uint64_t index;
  std::uint64_t length;  // of that output
};

// Which of an array's elements, counted in memory order, make each output.
class Partition {
 public:
  // Of any form but a general one that has elements. `offsets` is null but for segments.
  Partition(const Problem& problem, SourcePtr offsets);

  [[nodiscard]] std::uint64_t outputs() const { return outputs_; }
  [[nodiscard]] std::uint64_t longest() const { return longest_; }
  // The distance between the elements of one output.
  [[nodiscard]] std::uint64_t width() const { return width_; }
  // Of segments: tells whether two runs cut alike, whatever the type of their offsets.
  [[nodiscard]] std::string digest() const { return digest_.text(); }

  // Of rows or segments: where each of `count` outputs starts, and where the last one ends.
  [[nodiscard]] std::vector<std::uint64_t> cuts(std::uint64_t first, std::uint64_t count) const;
  // Of rows or columns: where an output starts.
  [[nodiscard]] std::uint64_t start_of(std::uint64_t output) const {
    return output / width_ * width_ * longest_ + output % width_;
  }
  // One output's share of `array`.
  [[nodiscard]] SourcePtr elements_of(const SourcePtr& array, std::uint64_t output) const;

  // The places of consecutive elements. One that lies in no segment is alone in an output past the
  // last.
  void locate(std::uint64_t first, std::span<Place> places) const;

 private:
  static constexpr std::uint64_t kLandmarkStep = 128;

  void locate_in_segments(std::uint64_t first, std::span<Place> places) const;

  std::uint64_t outputs_;
  std::uint64_t longest_;
  std::uint64_t width_;
  SourcePtr offsets_;
  Digest digest_;
  std::vector<std::uint64_t> landmarks_;  // the start of one segment in every kLandmarkStep
};

}  // namespace rb
