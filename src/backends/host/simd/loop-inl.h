// The loop over a tile, which every vector form shares. A form is a class with the lane type
// `Lane`, add(x, y) for the next vector of each input, and result() to fold its lanes. One with
// a member kIsHeavy has much arithmetic for each load.
namespace rb::host::HWY_NAMESPACE {

// One form a stream: their chains of dependent instructions overlap. The compiler drops the loads
// of y for a form that ignores it.
template <class T, class Form>
HWY_INLINE auto reduce_tile(const Tile& tile, const Form& start) {
  const Tag<typename Form::Lane> d;
  Form forms[kStreams] = {start, start, start, start};
  const std::size_t count = tile[0].bytes / sizeof(T);
  constexpr std::size_t kLine = kLineBytes / sizeof(T);
  const std::size_t ahead =
      (requires { Form::kIsHeavy; } ? kPrefetchBytes : prefetch_distance()) / sizeof(T);
  for (std::size_t line = 0; line < count; line += kLine) {
    // Keeps memory busy across the ends of pages, and while the lanes are folded.
    if (ahead > 0) {
      RB_UNROLL for (const Piece& piece : tile) hwy::Prefetch(piece.xs<T>().data() + line + ahead);
    }
#pragma GCC unroll 4
    for (std::size_t s = 0; s < kStreams; ++s) {
      // A whole line at once: streams a power of two apart evict each other's lines from L1.
      const T* x = tile[s].xs<T>().data() + line;
      const T* y = tile[s].ys<T>().data() + line;
      for (std::size_t i = 0; i < kLine; i += hn::Lanes(d)) {
        forms[s].add(load(d, x + i), load(d, y + i));
      }
    }
  }
  return std::array{forms[0].result(), forms[1].result(), forms[2].result(), forms[3].result()};
}

}  // namespace rb::host::HWY_NAMESPACE
