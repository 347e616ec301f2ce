#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace rb {

// SplitMix64's bijection, in which each input bit changes about half of the output bits.
constexpr std::uint64_t mix(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

// A digest is a sum of these, so pieces and threads may divide the words in any way.
constexpr std::uint64_t hash_word(std::uint64_t word, std::uint64_t position) {
  return mix(word + (position + 1) * 0xd1342543de82ef95);
}

// 16 hexadecimal digits. Result files and tuning files store them.
inline std::string digest_text(std::uint64_t sum, std::uint64_t bytes) {
  return fmt::format("{:016x}", hash_word(sum, bytes));
}

inline std::string digest_of(std::string_view text) {
  std::uint64_t sum = 0;
  for (std::size_t at = 0; at < text.size(); at += 8) {
    std::uint64_t word = 0;
    text.copy(reinterpret_cast<char*>(&word), 8, at);
    sum += hash_word(word, at / 8);
  }
  return digest_text(sum, text.size());
}

}  // namespace rb
