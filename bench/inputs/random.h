#pragma once

#include <cstdint>

#include "core/hash.h"

namespace rb {

// SplitMix64, used by position: any draw can be had without those before it.
class Random {
 public:
  // Each `stream` of a seed is a sequence of its own.
  constexpr Random(std::uint64_t seed, std::uint64_t stream) : key_(mix(mix(seed) + stream)) {}

  constexpr std::uint64_t operator()(std::uint64_t position) const {
    return mix(key_ + (position + 1) * 0x9e3779b97f4a7c15);
  }

 private:
  std::uint64_t key_;
};

}  // namespace rb
