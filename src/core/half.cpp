#include "core/half.h"

#include <algorithm>

namespace rb {
namespace {

template <int kFractionBits>
std::uint16_t narrow(double x) {
  constexpr int kBias = (1 << (14 - kFractionBits)) - 1;
  constexpr std::uint64_t kInfinity = std::uint64_t{2 * kBias + 1} << kFractionBits;
  constexpr std::uint64_t kHiddenBit = std::uint64_t{1} << 52;

  const auto bits = std::bit_cast<std::uint64_t>(x);
  const std::uint64_t sign = (bits >> 63) << 15;
  if (x != x) return static_cast<std::uint16_t>(sign | kInfinity | (1U << (kFractionBits - 1)));

  const int exponent = static_cast<int>((bits >> 52) & 0x7ff) - 1023 + kBias;
  const int dropped = std::min(52 - kFractionBits + std::max(1 - exponent, 0), 63);
  const std::uint64_t mantissa = (bits & (kHiddenBit - 1)) | kHiddenBit;
  const std::uint64_t below_half = (std::uint64_t{1} << (dropped - 1)) - 1;
  const std::uint64_t rounded = (mantissa + below_half + ((mantissa >> dropped) & 1)) >> dropped;
  // The hidden bit, and any carry out of the rounding, land in the exponent field.
  const std::uint64_t field = static_cast<std::uint64_t>(std::max(exponent - 1, 0));
  return static_cast<std::uint16_t>(sign | std::min((field << kFractionBits) + rounded, kInfinity));
}

}  // namespace

F16 to_f16(double x) { return {narrow<10>(x)}; }
BF16 to_bf16(double x) { return {narrow<7>(x)}; }

}  // namespace rb
