#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdint>
#include <limits>
#include <type_traits>

#include "peers/cuda/cub_routines.h"

namespace rb {

template <class T>
using Arithmetic = std::conditional_t<sizeof(T) == 2, float, T>;

// CUB's Min and Max are Reduce from a finite value, which infinities lose to. We start from these.
template <class T, class Limits = std::numeric_limits<Arithmetic<T>>>
constexpr Arithmetic<T> kHighest = Limits::has_infinity ? Limits::infinity() : Limits::max();
template <class T, class Limits = std::numeric_limits<Arithmetic<T>>>
constexpr Arithmetic<T> kLowest = Limits::has_infinity ? -Limits::infinity() : Limits::lowest();

struct Widen {
  template <class T>
  __host__ __device__ Arithmetic<T> operator()(T x) const {
    return static_cast<Arithmetic<T>>(x);
  }
};

// Calls `choose` with a value of CUDA's type for `type`; complex types have no routine.
template <class Choose>
CubRoutine for_element(Type type, Choose choose) {
  switch (type) {
    case Type::i32:
      return choose(std::int32_t{});
    case Type::u32:
      return choose(std::uint32_t{});
    case Type::i64:
      return choose(std::int64_t{});
    case Type::u64:
      return choose(std::uint64_t{});
    case Type::f16:
      return choose(__half{});
    case Type::bf16:
      return choose(__nv_bfloat16{});
    case Type::f32:
      return choose(float{});
    case Type::f64:
      return choose(double{});
    default:
      return nullptr;
  }
}

// Wrapping and bitwise results have the same bits whatever the sign, so one routine serves both.
template <class T>
using Signless = typename std::conditional_t<std::is_integral_v<T>, std::make_unsigned<T>,
                                             std::type_identity<T>>::type;

}  // namespace rb
