#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "core/type.h"

namespace rb {

inline constexpr std::uint64_t kMostElements = std::uint64_t{1} << 48;
inline constexpr std::size_t kMostAxes = 64;

// An array that is read in pieces, so that the device's copy is the only whole one in memory.
class Source {
 public:
  // Fills `out`, a whole number of aligned elements, with those from index `first` on.
  using Read = std::function<void(std::uint64_t first, std::span<std::byte> out)>;
  Source(Type type, std::uint64_t size, Read read)
      : read(std::move(read)), type_(type), size_(size) {}

  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }

  Read read;

 private:
  Type type_;
  std::uint64_t size_;
};

using SourcePtr = std::shared_ptr<const Source>;

// The arrays of one problem; `y` is null unless the operator takes two.
struct Sources {
  SourcePtr x;
  SourcePtr y;
  SourcePtr offsets;  // null but for segments
};

// Somewhere to read a piece into. The store is kept for the next piece.
inline std::span<std::byte> room_in(std::vector<std::byte>& store, std::uint64_t bytes) {
  if (store.size() < bytes) store.resize(bytes);
  return std::span(store).first(bytes);
}

SourcePtr source_from_bytes(Type type, std::vector<std::byte> bytes);

template <class T>
SourcePtr source_from(Type type, const std::vector<T>& elements) {
  const auto bytes = std::as_bytes(std::span(elements));
  return source_from_bytes(type, {bytes.begin(), bytes.end()});
}

// `count` elements of `whole`, from `first` on.
SourcePtr slice(SourcePtr whole, std::uint64_t first, std::uint64_t count);
// Elements offset, offset + stride, ... of `whole`: as many as fit.
SourcePtr strided(SourcePtr whole, std::uint64_t stride, std::uint64_t offset);

}  // namespace rb
