// Makes short rows the columns of a matrix.
namespace rb::host::HWY_NAMESPACE {

// Short rows are not loaded in the order of their addresses, and a processor cannot foresee that.
// So their lines are prefetched in order, this many bytes ahead.
inline constexpr std::int64_t kPrefetchInOrder = 4096;

// One vector of rows, each padded to kPadded elements. Each round parts the even elements from the
// odd ones, and the last leaves one column in each vector.
template <class Word, std::size_t kPadded>
void transpose_rows(Word* to, std::size_t pitch, const Word* rows, std::size_t count,
                    std::size_t length) {
  const Tag<Word> d;
  constexpr std::size_t kLanes = hn::MaxLanes(Tag<Word>());
  constexpr std::size_t kRowsPerLoad = kLanes / kPadded;
  std::array<Word, kLanes> sources;
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    sources[lane] = lane / kPadded * length + lane % kPadded;
  }
  const auto padding = hn::SetTableIndices(d, sources.data());
  for (std::size_t row = 0; row < count; row += kLanes) {
    for (std::size_t i = 0; i < kLanes * length; i += kLineBytes / sizeof(Word)) {
      hwy::Prefetch(rows + row * length + i + kPrefetchInOrder / sizeof(Word));
    }
    for (std::size_t column = 0; column < length; column += kPadded) {
      std::array<Vector<Word>, kPadded> vectors;
      RB_UNROLL for (std::size_t k = 0; k < kPadded; ++k) {
        vectors[k] = hn::LoadU(d, rows + (row + k * kRowsPerLoad) * length + column);
        if constexpr (kRowsPerLoad > 1) vectors[k] = hn::TableLookupLanes(vectors[k], padding);
      }
      RB_UNROLL for (std::size_t round = 1; round < kPadded; round *= 2) {
        const auto mixed = vectors;
        RB_UNROLL for (std::size_t k = 0; k < kPadded / 2; ++k) {
          vectors[k] = hn::ConcatEven(d, mixed[2 * k + 1], mixed[2 * k]);
          vectors[kPadded / 2 + k] = hn::ConcatOdd(d, mixed[2 * k + 1], mixed[2 * k]);
        }
      }
      RB_UNROLL for (std::size_t k = 0; k < kPadded; ++k) {
        if (column + k < length) hn::StoreU(vectors[k], d, to + (column + k) * pitch + row);
      }
    }
  }
}

template <class Word, std::size_t kPadded = 2>
void transpose(std::byte* to, std::size_t pitch, const std::byte* rows, std::size_t count,
               std::size_t length) {
  if constexpr (kPadded < hn::MaxLanes(Tag<Word>())) {
    if (length > kPadded) return transpose<Word, 2 * kPadded>(to, pitch, rows, count, length);
  }
  transpose_rows<Word, kPadded>(reinterpret_cast<Word*>(to), pitch,
                                reinterpret_cast<const Word*>(rows), count, length);
}

}  // namespace rb::host::HWY_NAMESPACE
