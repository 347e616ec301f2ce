#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace rb::host {

// A core keeps more cache misses in flight on several sequential streams than on one.
inline constexpr std::size_t kStreams = 4;

// How far ahead a stream is prefetched.
inline constexpr std::int64_t kPrefetchBytes = 1024;

inline bool is_amd() {
#ifdef __x86_64__
  return static_cast<bool>(__builtin_cpu_is("amd"));
#else
  return false;
#endif
}

// The same for a loop with next to no arithmetic, which AMD's processors follow faster without.
inline std::int64_t prefetch_distance() { return is_amd() ? 0 : kPrefetchBytes; }

// The same for rows and columns. AMD's processors slow down if over 2 KiB are asked for in all.
inline std::int64_t lane_prefetch_distance(std::size_t streams) {
  return is_amd() ? 2048 / static_cast<std::int64_t>(streams) : kPrefetchBytes;
}

// A cache line, and the widest vector.
inline constexpr std::size_t kLineBytes = 64;
// Short enough that a sum in f32 lanes stays accurate, long enough to hide folding the lanes.
inline constexpr std::size_t kPieceBytes = 4096;

// Asks for the start of each stream. On Intel's processors more lines than these only wait.
// GCC drops a call to a function that does nothing but prefetch.
[[gnu::always_inline]] inline void prefetch_streams(const std::byte* first, std::size_t bytes) {
  const std::size_t stream = bytes / kStreams;
  const std::size_t ahead = std::min(stream, (is_amd() ? 8 : 2) * kLineBytes);
  for (std::size_t s = 0; s < kStreams; ++s) {
    for (std::size_t at = 0; at < ahead; at += kLineBytes)
      __builtin_prefetch(first + s * stream + at);
  }
}

// Consecutive elements of a problem, contiguous in memory. With one input, `y` equals `x`.
struct Piece {
  const std::byte* x;
  const std::byte* y;
  std::size_t bytes;
  std::uint64_t first = 0;  // the index of its first element in the problem

  template <class T>
  [[nodiscard]] std::span<const T> xs() const {
    return {reinterpret_cast<const T*>(x), bytes / sizeof(T)};
  }
  template <class T>
  [[nodiscard]] std::span<const T> ys() const {
    return {reinterpret_cast<const T*>(y), bytes / sizeof(T)};
  }
};

template <class T>
using PerStream = std::array<T, kStreams>;

// What a vector kernel takes: one piece from each stream, all the same whole number of lines.
using Tile = PerStream<Piece>;

}  // namespace rb::host
