#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "reducebench/types.h"

namespace reducebench {

// Which elements of an array make each output. There is an output for each position in the kept
// dimensions, in C order, and it reduces every position in the reduced ones.
class Geometry {
 public:
  struct Dimension {
    std::uint64_t extent;
    std::int64_t stride;  // in elements

    friend bool operator==(const Dimension&, const Dimension&) = default;
  };

  // One output, from x[offset + i * stride] for each i below n.
  Geometry(std::uint64_t n = 0, std::int64_t stride = 1, std::uint64_t offset = 0);
  // One axis of an array in C order. A negative axis counts from the last.
  static Geometry along(const std::vector<std::uint64_t>& shape, int axis);
  // Any axes of an array that starts at x[offset]. Its strides are in elements, and may be zero or
  // negative; with none, it is in C order.
  static Geometry over(const std::vector<std::uint64_t>& shape, const std::vector<int>& axes,
                       const std::vector<std::int64_t>& strides = {}, std::uint64_t offset = 0);
  // `count` segments of n elements, cut by count + 1 offsets that each call brings.
  static Geometry segments(std::uint64_t n, std::uint64_t count, Type offsets = Type::i64);

  // Outermost first. Neighbours that can be one dimension are merged.
  [[nodiscard]] const std::vector<Dimension>& kept() const { return kept_; }
  [[nodiscard]] const std::vector<Dimension>& reduced() const { return reduced_; }
  [[nodiscard]] std::uint64_t offset() const { return offset_; }
  [[nodiscard]] std::uint64_t outputs() const;
  // Empty but for segments.
  [[nodiscard]] std::optional<Type> offsets_type() const { return offsets_type_; }

  friend bool operator==(const Geometry&, const Geometry&) = default;

 private:
  std::vector<Dimension> kept_;
  std::vector<Dimension> reduced_;
  std::uint64_t offset_;
  std::optional<Type> offsets_type_;
};

}  // namespace reducebench
