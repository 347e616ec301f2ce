#include "inputs/digest.h"

#include <atomic>

#include "core/hash.h"
#include "inputs/parallel.h"
#include "inputs/scalar.h"

namespace rb {

void Digest::add(std::span<const std::byte> piece) {
  const std::uint64_t first = length_ / 8;
  const std::size_t words = piece.size() / 8;
  std::atomic<std::uint64_t> total = 0;
  for_each_chunk(words, [&](std::size_t begin, std::size_t end) {
    total += vectorised([=] {
      std::uint64_t sum = 0;
      for (auto i = begin; i < end; ++i)
        sum += hash_word(load<std::uint64_t>(piece.data(), i), first + i);
      return sum;
    });
  });
  if (const auto rest = piece.subspan(words * 8); !rest.empty()) {
    std::uint64_t word = 0;
    std::memcpy(&word, rest.data(), rest.size());
    total += hash_word(word, first + words);
  }
  state_ += total;
  length_ += piece.size();
}

std::string Digest::text() const { return digest_text(state_, length_); }

}  // namespace rb
