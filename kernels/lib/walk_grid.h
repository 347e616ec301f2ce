// A GPU's walk over the input. The includer defines Running and
//   absorb(Running*, Element x, Element y, Index i)
//   absorb_pack(Running*, Pack x, Pack y, Index first)

FUNC void walk(Running* running, Arrays in) {
  // Packs start at the first aligned element; x and y are aligned alike.
  const Index head = (0 - (size_t)in.x) % PACK_BYTES / sizeof(Element);
  const Index packed = in.stride == 1 && in.n > head ? (in.n - head) / VECTOR_WIDTH * VECTOR_WIDTH : 0;
  const Index end = head + packed;
  const Index leap = item_count() * VECTOR_WIDTH;

  // All of a round's loads are issued before any is used: memory's latency is paid once for them.
  for (Index first = head + item_id() * VECTOR_WIDTH; first < end; first += LOADS * leap) {
    Pack xs[LOADS];
    Pack ys[LOADS];
    UNROLL for (u32 k = 0; k < LOADS; ++k) {
      if (first + k * leap < end) {
        xs[k] = load_pack(in.x + first + k * leap);
        ys[k] = load_pack(in.y + first + k * leap);
      }
    }
    UNROLL for (u32 k = 0; k < LOADS; ++k) {
      if (first + k * leap < end) absorb_pack(running, xs[k], ys[k], first + k * leap);
    }
  }

  // The elements before and after the packs, or all of a strided input.
  for (Index left = item_id(); left < in.n - packed; left += item_count()) {
    const Index i = left < head ? left : left + packed;
    absorb(running, in.x[i * in.stride], in.y[i * in.stride], i);
  }
}
