// cub::DeviceSegmentedReduce, for rows and segments.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_segmented_reduce.cuh>
#include <cub/version.cuh>
#include <cuda/functional>
#include <cuda/std/functional>
#include <cuda/std/utility>

#include "peers/cuda/cub_types.cuh"

namespace rb {
namespace {

using Segmented = cub::DeviceSegmentedReduce;

// Where a segment starts. Rows and both widths of offsets share this, and so share a kernel.
template <class Offset>
struct Start {
  CubSegments segments;

  __host__ __device__ Offset operator()(std::int64_t k) const {
    if (segments.offsets == nullptr) return static_cast<Offset>(k * segments.length);
    if (segments.offset_bytes == 4) return static_cast<const std::uint32_t*>(segments.offsets)[k];
    return static_cast<Offset>(static_cast<const std::int64_t*>(segments.offsets)[k]);
  }
};

template <class Offset>
auto starts(const CubCall& call, std::int64_t first) {
  return thrust::make_transform_iterator(thrust::counting_iterator<std::int64_t>(first),
                                         Start<Offset>{call.segments});
}

template <class Offset, class T, class Combine>
cudaError_t by_offsets(CubCall& call, Combine combine, Arithmetic<T> identity) {
  return Segmented::Reduce(call.scratch, call.scratch_bytes, static_cast<const T*>(call.x),
                           static_cast<Arithmetic<T>*>(call.out), call.segments.count,
                           starts<Offset>(call, 0), starts<Offset>(call, 1), combine, identity,
                           call.stream);
}

template <class T, class Combine>
cudaError_t reduce(CubCall& call, Combine combine, Arithmetic<T> identity) {
#if CUB_VERSION >= 300200
  if (call.segments.fixed_size) {
    return Segmented::Reduce(call.scratch, call.scratch_bytes, static_cast<const T*>(call.x),
                             static_cast<Arithmetic<T>*>(call.out), call.segments.count,
                             static_cast<int>(call.segments.length), combine, identity,
                             call.stream);
  }
#endif
  return by_offsets<std::int32_t, T>(call, combine, identity);
}

// Sum is this very call. Naming the type of the addition widens f16 and bf16, and leaves the input
// a plain pointer, from which CUB loads whole vectors.
template <class T>
cudaError_t sum(CubCall& call) {
  const cuda::std::plus<std::conditional_t<sizeof(T) == 2, float, void>> plus;
  if (call.n > INT32_MAX && !call.segments.fixed_size) {
    return by_offsets<std::int64_t, T>(call, plus, 0);
  }
  return reduce<T>(call, plus, 0);
}

template <class T>
cudaError_t smallest(CubCall& call) {
  return reduce<T>(call, cuda::minimum<>{}, kHighest<T>);
}

template <class T>
cudaError_t largest(CubCall& call) {
  return reduce<T>(call, cuda::maximum<>{}, kLowest<T>);
}

template <Op kOp, class Pair, class T, class... Cuts>
cudaError_t find_pairs(CubCall& call, const T* x, Cuts... cuts) {
  static_assert(sizeof(Pair) == 2 * sizeof(T));
  auto* pairs = static_cast<Pair*>(call.extremum);
  if constexpr (kOp == Op::argmin) {
    return Segmented::ArgMin(call.scratch, call.scratch_bytes, x, pairs, call.segments.count,
                             cuts..., call.stream);
  } else {
    return Segmented::ArgMax(call.scratch, call.scratch_bytes, x, pairs, call.segments.count,
                             cuts..., call.stream);
  }
}

template <class T, Op kOp>
cudaError_t position(CubCall& call) {
  const auto* x = static_cast<const T*>(call.x);
#if CUB_VERSION >= 300200
  if (call.segments.fixed_size) {
    return find_pairs<kOp, cuda::std::pair<int, T>>(call, x,
                                                    static_cast<int>(call.segments.length));
  }
#endif
  return find_pairs<kOp, cub::KeyValuePair<int, T>>(call, x, starts<int>(call, 0),
                                                    starts<int>(call, 1));
}

template <class T>
CubRoutine routine_for(Op op) {
  if (op == Op::sum) return sum<Signless<T>>;
  if constexpr (std::is_floating_point_v<T>) {
    if (op == Op::min) return smallest<T>;
    if (op == Op::max) return largest<T>;
    if (op == Op::argmin) return position<T, Op::argmin>;
    if (op == Op::argmax) return position<T, Op::argmax>;
  }
  return nullptr;
}

// CUB gives an empty segment the index 1.
__global__ void take_indices(const int* pairs, int ints_in_pair, Start<int> start,
                             std::int64_t* indices) {
  const std::int64_t k = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (k >= start.segments.count) return;
  indices[k] = start(k) == start(k + 1) ? -1 : pairs[k * ints_in_pair];
}

}  // namespace

CubRoutine cub_segmented(Op op, Type type) {
  return for_element(type, [op](auto element) { return routine_for<decltype(element)>(op); });
}

cudaError_t cub_take_indices(const CubCall& call, std::size_t pair_bytes) {
  constexpr int kThreads = 256;
  const auto blocks = static_cast<unsigned>((call.segments.count + kThreads - 1) / kThreads);
  take_indices<<<blocks, kThreads, 0, call.stream>>>(
      static_cast<const int*>(call.extremum), static_cast<int>(pair_bytes / sizeof(int)),
      {call.segments}, static_cast<std::int64_t*>(call.out));
  return cudaGetLastError();
}

}  // namespace rb
