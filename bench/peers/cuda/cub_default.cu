// cub::DeviceReduce in its default mode: two launches, the same bits from run to run.
#include <thrust/iterator/zip_iterator.h>

#include <cub/device/device_reduce.cuh>
#include <cuda/functional>
#include <cuda/std/functional>
#include <cuda/std/tuple>

#include "peers/cuda/cub_types.cuh"

namespace rb {
namespace {

struct Square {
  template <class T>
  __host__ __device__ Arithmetic<T> operator()(T x) const {
    return Widen{}(x)*Widen{}(x);
  }
};

struct Magnitude {
  template <class T>
  __host__ __device__ Arithmetic<T> operator()(T x) const {
    return fabs(Widen{}(x));
  }
};

template <class T>
struct Product {
  __host__ __device__ Arithmetic<T> operator()(const cuda::std::tuple<T, T>& pair) const {
    return Widen{}(cuda::std::get<0>(pair)) * Widen{}(cuda::std::get<1>(pair));
  }
};

template <class Count = std::uint32_t, class Iterator, class Combine, class Lift, class Total>
cudaError_t transform_reduce(CubCall& call, Iterator first, Combine combine, Lift lift,
                             Total identity) {
  return cub::DeviceReduce::TransformReduce(
      call.scratch, call.scratch_bytes, first, static_cast<Total*>(call.out),
      static_cast<Count>(call.n), combine, lift, identity, call.stream);
}

template <class T, class Combine>
cudaError_t reduce(CubCall& call, Combine combine, Arithmetic<T> identity) {
  const auto* x = static_cast<const T*>(call.x);
  if constexpr (std::is_same_v<T, Arithmetic<T>>) {
    return cub::DeviceReduce::Reduce(call.scratch, call.scratch_bytes, x, static_cast<T*>(call.out),
                                     static_cast<std::uint32_t>(call.n), combine, identity,
                                     call.stream);
  } else {
    return transform_reduce(call, x, combine, Widen{}, identity);
  }
}

template <class T, class Lift, class Count = std::uint32_t>
cudaError_t sum_of(CubCall& call) {
  return transform_reduce<Count>(call, static_cast<const T*>(call.x), cuda::std::plus<>{}, Lift{},
                                 Arithmetic<T>{});
}

template <class T, class Count>
cudaError_t counted_sum(CubCall& call) {
  if constexpr (std::is_same_v<T, Arithmetic<T>>) {
    return cub::DeviceReduce::Sum(call.scratch, call.scratch_bytes, static_cast<const T*>(call.x),
                                  static_cast<T*>(call.out), static_cast<Count>(call.n),
                                  call.stream);
  } else {
    return sum_of<T, Widen, Count>(call);
  }
}

template <class T>
cudaError_t sum(CubCall& call) {
  return call.n <= UINT32_MAX ? counted_sum<T, std::uint32_t>(call)
                              : counted_sum<T, std::uint64_t>(call);
}

template <class T>
cudaError_t dot(CubCall& call) {
  const auto pairs =
      thrust::make_zip_iterator(static_cast<const T*>(call.x), static_cast<const T*>(call.y));
  return transform_reduce(call, pairs, cuda::std::plus<>{}, Product<T>{}, Arithmetic<T>{});
}

template <class T, class Combine, T kIdentity = 0>
cudaError_t bitwise(CubCall& call) {
  return reduce<T>(call, Combine{}, kIdentity);
}

template <class T>
cudaError_t smallest(CubCall& call) {
  return reduce<T>(call, cuda::minimum<>{}, kHighest<T>);
}

template <class T>
cudaError_t largest(CubCall& call) {
  return reduce<T>(call, cuda::maximum<>{}, kLowest<T>);
}

template <class T, Op kOp>
cudaError_t position(CubCall& call) {
  const auto* x = static_cast<const T*>(call.x);
  auto* extremum = static_cast<T*>(call.extremum);
  auto* index = static_cast<std::int64_t*>(call.out);
  const auto n = static_cast<std::int64_t>(call.n);
  if constexpr (kOp == Op::argmin) {
    return cub::DeviceReduce::ArgMin(call.scratch, call.scratch_bytes, x, extremum, index, n,
                                     call.stream);
  } else {
    return cub::DeviceReduce::ArgMax(call.scratch, call.scratch_bytes, x, extremum, index, n,
                                     call.stream);
  }
}

template <class T>
CubRoutine routine_for(Op op) {
  using U = Signless<T>;
  if (op == Op::sum) return sum<U>;
  if (op == Op::dot) return dot<U>;
  if (op == Op::sumsq) return sum_of<U, Square>;
  if (op == Op::min) return smallest<T>;
  if (op == Op::max) return largest<T>;
  if (op == Op::argmin) return position<T, Op::argmin>;
  if (op == Op::argmax) return position<T, Op::argmax>;
  if constexpr (std::is_integral_v<T>) {
    if (op == Op::bit_and) return bitwise<U, cuda::std::bit_and<>, ~U{}>;
    if (op == Op::bit_or) return bitwise<U, cuda::std::bit_or<>>;
    if (op == Op::bit_xor) return bitwise<U, cuda::std::bit_xor<>>;
  } else {
    if (op == Op::asum) return sum_of<T, Magnitude>;
  }
  return nullptr;
}

}  // namespace

CubRoutine cub_default(Op op, Type type) {
  return for_element(type, [op](auto element) { return routine_for<decltype(element)>(op); });
}

}  // namespace rb
