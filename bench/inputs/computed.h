#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "inputs/parallel.h"
#include "inputs/scalar.h"
#include "inputs/source.h"

namespace rb {

inline constexpr std::size_t kBlock = 512;

// Fills a block of at most kBlock scalars, the first of which has the given index. Doubles are
// rounded to the element type, and words are its bits. It is called from many threads.
template <class Scalar>
using Filler = std::function<void(std::uint64_t, std::span<Scalar>)>;

// A source whose elements are worked out each time that they are read.
template <class Scalar>
SourcePtr computed(Type type, std::uint64_t size, const Filler<Scalar>& fill) {
  return std::make_shared<Source>(type, size, [=](std::uint64_t first, std::span<std::byte> out) {
    const auto bytes = info(scalar_of(type)).bytes;
    for_each_chunk(out.size() / bytes, [&](std::size_t begin, std::size_t end) {
      std::array<Scalar, kBlock> scalars;
      for (auto at = begin; at < end; at += kBlock) {
        const auto block = std::span(scalars).first(std::min(kBlock, end - at));
        fill(first * scalars_in(type) + at, block);
        store_scalars(type, block, out.data() + at * bytes);
      }
    });
  });
}

// The filler whose scalar i is formula(i).
template <class Formula, class Scalar = std::invoke_result_t<Formula, std::uint64_t>>
Filler<Scalar> by_index(Formula formula) {
  return [formula](std::uint64_t first, std::span<Scalar> block) {
    vectorised([=] {
      for (std::size_t i = 0; i < block.size(); ++i) block[i] = formula(first + i);
    });
  };
}

}  // namespace rb
