#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string>

#include "core/type.h"

namespace rb {

// One number of a result type: i32, u32, i64, u64, f32 or f64. Equality compares bits.
struct Value {
  Type type = Type::i64;
  std::uint64_t bits = 0;

  template <class T>
  static Value of(Type type, T number) {
    Value value{type};
    std::memcpy(&value.bits, &number, sizeof number);
    return value;
  }

  template <class T>
  [[nodiscard]] T as() const {
    T number;
    std::memcpy(&number, &bits, sizeof number);
    return number;
  }

  [[nodiscard]] double to_double() const;
  // The shortest text that reads back to the same bits; every NaN is "nan".
  [[nodiscard]] std::string text() const;

  friend bool operator==(const Value&, const Value&) = default;
};

// Equal bits, or both NaN: no operator promises a NaN's sign or payload.
bool same_number(Value a, Value b);

// What a reduction returns: a small buffer, owned by the reducer and valid until its next call.
struct Result {
  Type type;
  std::span<const std::byte> bytes;

  [[nodiscard]] Value front() const;
};

// Outputs are filled with this word before each call. It is a NaN as f32 and, twice over, as f64.
inline constexpr std::uint32_t kPoisonWord = 0xfff5a5a5;
inline constexpr std::uint64_t kPoisonBits = std::uint64_t{kPoisonWord} << 32 | kPoisonWord;
bool is_poison(Value value);

}  // namespace rb
