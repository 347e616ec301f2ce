#include "oracle/envelope.h"

#include <cstdint>
#include <limits>

#include "inputs/parallel.h"
#include "inputs/scalar.h"

namespace rb {
namespace {

// Integers are ordered as floats with their bits are, since only one of them is right.
template <class Bits>
void widen_as(std::span<const std::byte> outputs, std::byte* least, std::byte* greatest) {
  const auto rank = [](Bits bits) {
    return bits < 0 ? bits ^ std::numeric_limits<Bits>::max() : bits;
  };
  for_each_chunk(outputs.size() / sizeof(Bits), [&](std::size_t begin, std::size_t end) {
    vectorised([=] {
      for (auto k = begin; k < end; ++k) {
        const Bits now = rank(load<Bits>(outputs.data(), k));
        store(least, k, rank(std::min(now, rank(load<Bits>(least, k)))));
        store(greatest, k, rank(std::max(now, rank(load<Bits>(greatest, k)))));
      }
    });
  });
}

}  // namespace

void Envelope::widen(Type type, std::span<const std::byte> outputs) {
  if (least.empty()) {
    least.assign(outputs.begin(), outputs.end());
    greatest = least;
  } else if (info(type).bytes == 4) {
    widen_as<std::int32_t>(outputs, least.data(), greatest.data());
  } else {
    widen_as<std::int64_t>(outputs, least.data(), greatest.data());
  }
}

}  // namespace rb
