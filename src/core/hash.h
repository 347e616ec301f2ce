#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <cstring>
#include <span>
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

// That sum for bytes that start at word `first`. A last word that is not whole is filled with
// zeros.
inline std::uint64_t hash_words(std::span<const std::byte> bytes, std::uint64_t first) {
  std::uint64_t sum = 0;
  const auto add = [&](std::size_t k, std::size_t width) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[8 * k], width);
    sum += hash_word(word, first + k);
  };
  for (std::size_t k = 0; k < bytes.size() / 8; ++k) add(k, 8);
  if (bytes.size() % 8 != 0) add(bytes.size() / 8, bytes.size() % 8);
  return sum;
}

// 16 hexadecimal digits. Result files and tuning files store them.
inline std::string digest_text(std::uint64_t sum, std::uint64_t bytes) {
  return fmt::format("{:016x}", hash_word(sum, bytes));
}

inline std::string digest_of(std::string_view text) {
  return digest_text(hash_words(std::as_bytes(std::span(text)), 0), text.size());
}

}  // namespace rb
