// The vectors of one instruction set, and what all kernels do with them.
namespace rb::host::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Lane>
using Tag = hn::ScalableTag<Lane>;
template <class Lane>
using Vector = hn::Vec<Tag<Lane>>;
template <class Lane>
using Mask = hn::Mask<Tag<Lane>>;

template <class Lane>
HWY_INLINE Vector<Lane> all(Lane number) {
  return hn::Set(Tag<Lane>(), number);
}

// The same bits, as lanes of another type.
template <class Lane, class V>
HWY_INLINE Vector<Lane> as(V vector) {
  return hn::BitCast(Tag<Lane>(), vector);
}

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

// A term is left(x) * right(x, y) for an operator that multiplies, and otherwise left(x).
template <Term kind, class V>
HWY_INLINE V left(V x) {
  if constexpr (kind == Term::magnitude) return hn::Abs(x);
  return x;
}

template <Term kind, class V>
HWY_INLINE V right(V x, V y) {
  return kind == Term::product ? y : x;
}

template <Term kind, class V>
HWY_INLINE V term_of(V x, V y) {
  if constexpr (multiplies(kind)) return hn::Mul(x, right<kind>(x, y));
  return left<kind>(x);
}

// An integer sum or a bitwise operator.
template <Op op, class WordOrVector>
HWY_INLINE WordOrVector wrapping(WordOrVector a, WordOrVector b) {
  if constexpr (op == Op::bit_and) return a & b;
  if constexpr (op == Op::bit_or) return a | b;
  if constexpr (op == Op::bit_xor) return a ^ b;
  return a + b;
}

// a - b, on the units that multiply. Some processors have those apart from the ones that add.
template <class V>
HWY_INLINE V fused_difference(V a, V b) {
  return hn::NegMulAdd(b, hn::Set(hn::DFromV<V>(), 1), a);
}

// Adds `term` to `sum` and returns what the rounding lost (Knuth's TwoSum).
template <class V>
HWY_INLINE V two_sum(V& sum, V term) {
  const V before = sum;
  sum = before + term;
  const V taken = sum - before;
  return fused_difference(before, sum - taken) + fused_difference(term, taken);
}

}  // namespace rb::host::HWY_NAMESPACE
