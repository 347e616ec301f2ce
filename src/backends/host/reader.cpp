#include "backends/host/reader.h"

#include <cstring>

#include "backends/host/terms.h"

namespace rb::host {
namespace {

template <class From, class To = From>
void gather(std::span<std::byte> to, const std::byte* from, std::uint64_t pitch) {
  for (std::size_t i = 0; i < to.size() / sizeof(To); ++i) {
    From element;
    std::memcpy(&element, from + i * pitch, sizeof element);
    if constexpr (std::is_same_v<From, To>) {
      std::memcpy(&to[i * sizeof(To)], &element, sizeof(To));
    } else {
      const To wide = widened(element);
      std::memcpy(&to[i * sizeof(To)], &wide, sizeof(To));
    }
  }
}

}  // namespace

Reader::Reader(const Problem& problem)
    : width_(info(problem.working_type()).bytes),
      pitch_(info(problem.type).bytes * problem.stride()),
      line_length_(kLineBytes / width_),
      piece_length_(kPieceBytes / width_) {
  visit(problem.type, [&](auto tag) {
    constexpr Type kType = decltype(tag)::value;
    if (problem.stride() != 1) gather_ = gather<Stored<kType>>;
    if constexpr (!is_complex(kType)) {
      if (problem.widened) gather_ = gather<Stored<kType>, Stored<widest(kType)>>;
    }
  });
}

Piece Reader::gathered(Piece strided, Slot& slot) const {
  const bool two_arrays = strided.y != strided.x;
  gather_({slot.x.data(), strided.bytes}, strided.x, pitch_);
  if (two_arrays) gather_({slot.y.data(), strided.bytes}, strided.y, pitch_);
  return {slot.x.data(), two_arrays ? slot.y.data() : slot.x.data(), strided.bytes, strided.first};
}

}  // namespace rb::host
