#include "inputs/scalar.h"

#include <algorithm>
#include <cmath>

#include "inputs/parallel.h"

namespace rb {
namespace {

// Adding a large power of two leaves the rounded mantissa in the sum's low bits. This agrees with
// to_f16 and to_bf16 on numbers in range, and vectorises.
template <Type type>
std::uint16_t narrowed(double number) {
  constexpr Format kFormat = format_of(type);
  constexpr std::int64_t kLeast = 1024 - kFormat.bias();
  const auto bits = std::bit_cast<std::uint64_t>(number);
  const auto exponent = std::max(static_cast<std::int64_t>((bits >> 52) & 0x7ff), kLeast);
  const auto large = std::bit_cast<double>((exponent + 52 - kFormat.fraction_bits) << 52);
  const auto mantissa = std::bit_cast<std::uint64_t>(std::fabs(number) + large);
  return static_cast<std::uint16_t>(((bits >> 63) << 15) + mantissa +
                                    ((exponent - kLeast) << kFormat.fraction_bits));
}

template <class From, class Convert>
void store_each(std::span<const From> from, std::byte* out, Convert convert) {
  vectorised([=] {
    for (std::size_t i = 0; i < from.size(); ++i) store(out, i, convert(from[i]));
  });
}

}  // namespace

void store_scalars(Type type, std::span<const double> numbers, std::byte* out) {
  switch (scalar_of(type)) {
    case Type::f16:
      return store_each(numbers, out, [](double number) { return narrowed<Type::f16>(number); });
    case Type::bf16:
      return store_each(numbers, out, [](double number) { return narrowed<Type::bf16>(number); });
    case Type::f32:
      return store_each(numbers, out, [](double number) { return static_cast<float>(number); });
    default:
      std::ranges::copy(std::as_bytes(numbers), out);
  }
}

void store_scalars(Type type, std::span<const std::uint64_t> words, std::byte* out) {
  switch (info(scalar_of(type)).bytes) {
    case 2:
      return store_each(words, out, [](auto word) { return static_cast<std::uint16_t>(word); });
    case 4:
      return store_each(words, out, [](auto word) { return static_cast<std::uint32_t>(word); });
    default:
      std::ranges::copy(std::as_bytes(words), out);
  }
}

}  // namespace rb
