#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <string>

#include "core/hash.h"
#include "inputs/parallel.h"

namespace rb {

// Tells whether two runs read the same bytes. Not cryptographic.
class Digest {
 public:
  // Every piece but the last must be a multiple of 8 bytes long.
  void add(std::span<const std::byte> piece) {
    for_each_chunk(piece.size(), [&](std::size_t begin, std::size_t end) {
      sum_ += vectorised([bytes = piece.subspan(begin, end - begin),
                          first = (length_ + begin) / 8] { return hash_words(bytes, first); });
    });
    length_ += piece.size();
  }
  // The same whatever the pieces were.
  [[nodiscard]] std::uint64_t number() const { return hash_word(sum_, length_); }
  // That, in 16 hexadecimal digits.
  [[nodiscard]] std::string text() const { return digest_text(sum_, length_); }

 private:
  std::atomic<std::uint64_t> sum_ = 0;
  std::uint64_t length_ = 0;
};

}  // namespace rb
