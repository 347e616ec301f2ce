#include "data/digest.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "data/parallel.h"
#include "data/random.h"
#include "data/scalar.h"

namespace rb {
namespace {

// The digest is a sum of these, so pieces and threads may divide the words in any way.
std::uint64_t hash(std::uint64_t word, std::uint64_t position) {
  return Random::mix(word + (position + 1) * 0xd1342543de82ef95);
}

}  // namespace

void Digest::add(std::span<const std::byte> piece) {
  const std::uint64_t first = length_ / 8;
  const std::size_t words = piece.size() / 8;
  std::atomic<std::uint64_t> total = 0;
  for_each_chunk(words, [&](std::size_t begin, std::size_t end) {
    total += vectorised([=] {
      std::uint64_t sum = 0;
      for (auto i = begin; i < end; ++i)
        sum += hash(load<std::uint64_t>(piece.data(), i), first + i);
      return sum;
    });
  });
  if (const auto rest = piece.subspan(words * 8); !rest.empty()) {
    std::uint64_t word = 0;
    std::memcpy(&word, rest.data(), rest.size());
    total += hash(word, first + words);
  }
  state_ += total;
  length_ += piece.size();
}

std::string Digest::text() const { return fmt::format("{:016x}", hash(state_, length_)); }

std::string digest_of(std::string_view text) {
  Digest digest;
  digest.add(std::as_bytes(std::span(text)));
  return digest.text();
}

}  // namespace rb
