#pragma once

#include <algorithm>

#include "backends/host/shares.h"
#include "backends/host/tile.h"
#include "core/problem.h"

namespace rb::host {

// Cuts a share of the input into pieces. Strided or widened elements are first gathered, so the
// kernels see contiguous memory, and add in the same order, at every stride.
class Reader {
 public:
  explicit Reader(const Problem& problem);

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
  [[nodiscard]] const std::byte* element(std::uint64_t index) const { return x_ + index * pitch_; }

  // Covers `range` with tiles, and what is too short for one with a piece. Without `vectors` it is
  // all pieces. Each is valid until the next is read.
  template <class OnTile, class OnPiece>
  void walk(Range range, bool vectors, const OnTile& on_tile, const OnPiece& on_piece) const {
    const std::uint64_t stream = vectors ? range.count / granule() * line_length_ : 0;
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

  // The fewest elements that fill a tile.
  [[nodiscard]] std::uint64_t granule() const { return kStreams * line_length_; }

  Piece read(std::uint64_t first, std::uint64_t left, std::size_t slot) const {
    const Piece piece{element(first), y_ + first * pitch_, std::min(left, piece_length_) * width_,
                      first};
    return gather_ == nullptr ? piece : gathered(piece, (*slots_)[slot]);
  }

  Piece gathered(Piece strided, Slot& slot) const;

  std::uint64_t width_;
  std::uint64_t pitch_;
  std::uint64_t line_length_;
  std::uint64_t piece_length_;
  void (*gather_)(std::span<std::byte> to, const std::byte* from, std::uint64_t pitch) = nullptr;
  Slots* slots_ = nullptr;
  const std::byte* x_ = nullptr;
  const std::byte* y_ = nullptr;
};

}  // namespace rb::host
