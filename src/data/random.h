#pragma once

#include <cstdint>

namespace rb {

// SplitMix64, used by position: any draw can be had without those before it.
class Random {
 public:
  // Each `stream` of a seed is a sequence of its own.
  constexpr Random(std::uint64_t seed, std::uint64_t stream) : key_(mix(mix(seed) + stream)) {}

  constexpr std::uint64_t operator()(std::uint64_t position) const {
    return mix(key_ + (position + 1) * 0x9e3779b97f4a7c15);
  }

  // A bijection in which each input bit changes about half of the output bits.
  static constexpr std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

 private:
  std::uint64_t key_;
};

}  // namespace rb
