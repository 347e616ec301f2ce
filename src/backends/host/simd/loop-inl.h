// The loop over a tile, which every vector form shares. A form is a class with the lane type
// `Lane`, add(x, y) for the next vector of each input, and result() to fold its lanes.
namespace rb::host::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Lane>
using Tag = hn::ScalableTag<Lane>;
template <class Lane>
using Vector = hn::Vec<Tag<Lane>>;

// As many elements as `d` has lanes, widened to its lane type.
template <class D, class T>
HWY_INLINE hn::Vec<D> load(D d, const T* from) {
  using Lane = hn::TFromD<D>;
  if constexpr (std::is_same_v<Lane, T>) {
    return hn::LoadU(d, from);
  } else if constexpr (std::is_same_v<Lane, double>) {
    return hn::PromoteTo(d, load(hn::Rebind<float, D>(), from));
  } else {
    using Half = std::conditional_t<std::is_same_v<T, F16>, hwy::float16_t, hwy::bfloat16_t>;
    const hn::Rebind<std::uint16_t, D> words;
    return hn::PromoteTo(d, hn::BitCast(hn::Rebind<Half, D>(), hn::LoadU(words, &from->bits)));
  }
}

template <class Lane>
HWY_INLINE auto lanes_of(Vector<Lane> vector) {
  std::array<Lane, hn::MaxLanes(Tag<Lane>())> lanes;
  hn::StoreU(vector, Tag<Lane>(), lanes.data());
  return lanes;
}

template <class Lane>
HWY_INLINE Lane sum_of_lanes(Vector<Lane> vector) {
  return hn::GetLane(hn::SumOfLanes(Tag<Lane>(), vector));
}

// One form a stream: their chains of dependent instructions overlap. The compiler drops the loads
// of y for a form that ignores it.
template <class T, class Form>
HWY_INLINE auto reduce_tile(const Tile& tile, const Form& start) {
  const Tag<typename Form::Lane> d;
  Form forms[kStreams] = {start, start, start, start};
  const std::size_t count = tile[0].bytes / sizeof(T);
  constexpr std::size_t kLine = kLineBytes / sizeof(T);
  constexpr std::size_t kLinesAhead = 16;
  for (std::size_t line = 0; line < count; line += kLine) {
#pragma GCC unroll 4
    for (std::size_t s = 0; s < kStreams; ++s) {
      // A whole line at once: streams a power of two apart evict each other's lines from L1.
      const T* x = tile[s].xs<T>().data() + line;
      const T* y = tile[s].ys<T>().data() + line;
      // Keeps memory busy across the ends of pages, and while the lanes are folded.
      hwy::Prefetch(x + kLinesAhead * kLine);
      for (std::size_t i = 0; i < kLine; i += hn::Lanes(d)) {
        forms[s].add(load(d, x + i), load(d, y + i));
      }
    }
  }
  return std::array{forms[0].result(), forms[1].result(), forms[2].result(), forms[3].result()};
}

}  // namespace rb::host::HWY_NAMESPACE
