#pragma once

#include <cstdint>
#include <cstring>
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

  // `number`, rounded to f32 or f64.
  template <class Real>
  static Value rounded(Type type, Real number) {
    return type == Type::f32 ? of(type, static_cast<float>(number))
                             : of(type, static_cast<double>(number));
  }

  static Value at(Type type, const std::byte* address) {
    Value value{type};
    std::memcpy(&value.bits, address, info(type).bytes);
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

}  // namespace rb
