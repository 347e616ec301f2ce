#pragma once

#include <algorithm>

#include "backends/host/gather.h"
#include "backends/host/places.h"
#include "backends/host/tile.h"
#include "core/problem.h"

namespace rb::host {

// How a method wants the elements.
struct ReadAs {
  Type type;
  bool nan_as_zero = false;
};

// Cuts a share of one output's elements into pieces. Strided or converted elements are first
// gathered, so the kernels see contiguous memory, and add in the same order, at every stride.
class Reader {
 public:
  // The problem must outlive it.
  Reader(const Problem& problem, const ReadAs& how);

  [[nodiscard]] std::size_t scratch_bytes() const { return gather_ == nullptr ? 0 : sizeof(Slots); }

  // For one thread of one call.
  [[nodiscard]] Reader aimed(const std::byte* x, const std::byte* y, std::byte* scratch) const {
    Reader copy = *this;
    copy.x_ = x;
    copy.y_ = y;
    copy.slots_ = reinterpret_cast<Slots*>(scratch);
    return copy;
  }

  [[nodiscard]] Range range_of(const Piece& piece) const {
    return {piece.first, piece.bytes / width_};
  }
  [[nodiscard]] const std::byte* element(std::uint64_t index) const {
    return x_ + place_of(dimensions_, index) * stored_width_;
  }
  // How many NaN it has read as zero.
  [[nodiscard]] std::uint64_t nans() const { return nans_; }

  // Covers `range` with tiles, and what is too short for one with a piece. Without `vectors` it is
  // all pieces. Each is valid until the next is read.
  template <class OnTile, class OnPiece>
  void walk(Range range, bool vectors, const OnTile& on_tile, const OnPiece& on_piece) const {
    const std::uint64_t stream = vectors ? range.count / kStreams & -line_length_ : 0;
    for (std::uint64_t done = 0; done < stream; done += piece_length_) {
      Tile tile;
      for (std::size_t s = 0; s < kStreams; ++s) {
        tile[s] = read(range.first + s * stream + done, stream - done, s);
      }
      on_tile(tile);
    }
    for (std::uint64_t done = kStreams * stream; done < range.count; done += piece_length_) {
      on_piece(read(range.first + done, range.count - done, 0));
    }
  }

 private:
  struct alignas(kLineBytes) Slot {
    std::array<std::byte, kPieceBytes> x;
    std::array<std::byte, kPieceBytes> y;
  };
  using Slots = PerStream<Slot>;

  Piece read(std::uint64_t first, std::uint64_t left, std::size_t slot) const {
    const std::uint64_t count = std::min(left, piece_length_);
    if (gather_ != nullptr) return gathered({first, count}, (*slots_)[slot]);
    return {x_ + first * width_, y_ + first * width_, count * width_, first};
  }

  Piece gathered(Range range, Slot& slot) const;

  Dimensions dimensions_;
  std::int64_t stored_width_;
  std::uint64_t width_;
  std::uint64_t line_length_;  // a power of two
  std::uint64_t piece_length_;
  decltype(Gather::strided) gather_ = nullptr;
  std::uint64_t (*zero_nans_)(std::span<std::byte> elements) = nullptr;
  mutable std::uint64_t nans_ = 0;
  Slots* slots_ = nullptr;
  const std::byte* x_ = nullptr;
  const std::byte* y_ = nullptr;
};

}  // namespace rb::host
