#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace rb {

// Tells whether two runs read the same bytes. Not cryptographic.
class Digest {
 public:
  // Every piece but the last must be a multiple of 8 bytes long.
  void add(std::span<const std::byte> piece);
  // 16 hexadecimal digits, whatever the pieces were.
  [[nodiscard]] std::string text() const;

 private:
  std::uint64_t state_ = 0;
  std::uint64_t length_ = 0;
};

}  // namespace rb
