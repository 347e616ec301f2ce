#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "inputs/array_file.h"
#include "inputs/file.h"

namespace rb {

// Reads an array that is stored first axis fastest, in the order last axis fastest. Neighbours in
// that order lie all over the file, so each pass over it gathers a large band of them.
class FortranOrder {
 public:
  FortranOrder(FilePtr file, const ArrayLayout& layout);

  void read(std::uint64_t first, std::span<std::byte> out);

 private:
  struct Axis {
    std::uint64_t length;
    std::uint64_t file_step;  // both in items
    std::uint64_t order_step;
  };

  void gather(std::uint64_t first, std::span<std::byte> out);
  void gather_box(std::span<const Axis> box, std::uint64_t corner, std::byte* out);

  FilePtr file_;
  std::uint64_t start_;
  std::uint64_t count_;
  std::size_t item_bytes_;
  std::vector<Axis> axes_;
  std::uint64_t band_first_ = 0;
  std::vector<std::byte> band_;
};

}  // namespace rb
