// CUB's sum under a stated determinism. These calls take their scratch from a memory resource.
#include <cub/device/device_reduce.cuh>
#include <cuda/memory_resource>
#include <cuda/stream_ref>
#include <new>

#include "peers/cuda/cub_routines.h"

namespace rb {
namespace {

// Hands back the call's own scratch. Asked while there is none, it notes the size and refuses,
// which ends the call before any launch.
struct Preallocated {
  CubCall* call;

  void* allocate_sync(std::size_t bytes, std::size_t /*alignment*/) {
    if (call->scratch != nullptr && bytes <= call->scratch_bytes) return call->scratch;
    call->scratch_bytes = bytes;
    throw std::bad_alloc();
  }
  void* allocate(cuda::stream_ref, std::size_t bytes, std::size_t alignment = 0) {
    return allocate_sync(bytes, alignment);
  }
  void deallocate_sync(void*, std::size_t, std::size_t) {}
  void deallocate(cuda::stream_ref, void* scratch, std::size_t bytes, std::size_t alignment = 0) {
    deallocate_sync(scratch, bytes, alignment);
  }
  bool operator==(const Preallocated&) const = default;
};

template <class T, class Determinism>
cudaError_t sum(CubCall& call) {
  const cuda::std::execution::env environment{
      cuda::std::execution::prop{cuda::get_stream, cuda::stream_ref{call.stream}},
      cuda::std::execution::prop{cuda::mr::get_memory_resource, Preallocated{&call}},
      cuda::execution::require(Determinism{})};
  const cudaError_t status =
      cub::DeviceReduce::Sum(static_cast<const T*>(call.x), static_cast<T*>(call.out),
                             static_cast<std::uint32_t>(call.n), environment);
  return call.scratch == nullptr && status == cudaErrorMemoryAllocation ? cudaSuccess : status;
}

template <class Determinism>
CubRoutine float_sum(Type type) {
  if (type == Type::f32) return sum<float, Determinism>;
  if (type == Type::f64) return sum<double, Determinism>;
  return nullptr;
}

}  // namespace

CubRoutine cub_atomic_sum(Type type) {
  using Atomic = cuda::execution::determinism::not_guaranteed_t;
  if (type == Type::i32 || type == Type::u32) return sum<std::uint32_t, Atomic>;
  if (type == Type::i64 || type == Type::u64) return sum<std::uint64_t, Atomic>;
  return float_sum<Atomic>(type);
}

// Integer sums have no such mode: they are the same in any order.
CubRoutine cub_deterministic_sum(Type type) {
  return float_sum<cuda::execution::determinism::gpu_to_gpu_t>(type);
}

}  // namespace rb
