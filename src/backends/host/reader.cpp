#include "backends/host/reader.h"

#include <cstring>

namespace rb::host {
namespace {

template <std::size_t kWidth>
void gather(std::span<std::byte> to, const std::byte* from, std::uint64_t pitch) {
  for (std::size_t i = 0; i < to.size() / kWidth; ++i) {
    std::memcpy(&to[i * kWidth], from + i * pitch, kWidth);
  }
}

}  // namespace

Reader::Reader(const Problem& problem)
    : type_(problem.type),
      width_(info(type_).bytes),
      pitch_(width_ * problem.stride),
      line_length_(kLineBytes / width_),
      piece_length_(kPieceBytes / width_),
      slots_(problem.stride == 1 ? 0 : kStreams) {}

Piece Reader::gathered(Piece strided, Slot& slot) const {
  const auto copy = visit(type_, [](auto type) { return &gather<sizeof(Stored<type()>)>; });
  const bool two_arrays = strided.y != strided.x;
  copy({slot.x.data(), strided.bytes}, strided.x, pitch_);
  if (two_arrays) copy({slot.y.data(), strided.bytes}, strided.y, pitch_);
  return {slot.x.data(), two_arrays ? slot.y.data() : slot.x.data(), strided.bytes, strided.first};
}

}  // namespace rb::host
