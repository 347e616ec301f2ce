#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include "core/half.h"
#include "core/names.h"

namespace rb {

// Bit flags, so that an operator can name the classes that it takes.
enum TypeClass : unsigned { kIntegers = 1, kReals = 2, kComplexes = 4 };

struct TypeInfo {
  Type id;
  std::string_view name;
  std::size_t bytes;
  TypeClass type_class;
  Type arithmetic;  // what sums of this type are computed and returned in
  std::string_view description;
};

inline constexpr auto kTypes = std::to_array<TypeInfo>({
    {Type::i32, "i32", 4, kIntegers, Type::i32, "signed 32-bit integer; results wrap"},
    {Type::u32, "u32", 4, kIntegers, Type::u32, "unsigned 32-bit integer; results wrap"},
    {Type::i64, "i64", 8, kIntegers, Type::i64, "signed 64-bit integer; results wrap"},
    {Type::u64, "u64", 8, kIntegers, Type::u64, "unsigned 64-bit integer; results wrap"},
    {Type::f16, "f16", 2, kReals, Type::f32, "IEEE half precision; arithmetic and results in f32"},
    {Type::bf16, "bf16", 2, kReals, Type::f32, "bfloat16; arithmetic and results in f32"},
    {Type::f32, "f32", 4, kReals, Type::f32, "IEEE single precision"},
    {Type::f64, "f64", 8, kReals, Type::f64, "IEEE double precision"},
    {Type::c64, "c64", 8, kComplexes, Type::f32, "complex pair of f32"},
    {Type::c128, "c128", 16, kComplexes, Type::f64, "complex pair of f64"},
});

constexpr const TypeInfo& info(Type type) { return kTypes.at(static_cast<std::size_t>(type)); }
constexpr bool is_integer(Type type) { return info(type).type_class == kIntegers; }
constexpr bool is_complex(Type type) { return info(type).type_class == kComplexes; }

// The 64-bit type that holds every value of an integer or real type.
constexpr Type widest(Type type) {
  if (!is_integer(type)) return Type::f64;
  return type == Type::i32 || type == Type::i64 ? Type::i64 : Type::u64;
}

// A complex element is two scalars; any other element is one.
constexpr Type scalar_of(Type type) { return is_complex(type) ? info(type).arithmetic : type; }
constexpr std::size_t scalars_in(Type type) { return is_complex(type) ? 2 : 1; }

template <class Real>
struct Complex {
  Real re;
  Real im;
};

// The C++ type in which one element is stored.
template <Type type>
using Stored =
    std::tuple_element_t<static_cast<std::size_t>(type),
                         std::tuple<std::int32_t, std::uint32_t, std::int64_t, std::uint64_t, F16,
                                    BF16, float, double, Complex<float>, Complex<double>>>;

// Calls `visitor` with `id` as a std::integral_constant; `kCount` is the number of enumerators.
template <std::size_t kCount, std::size_t kIndex = 0, class Enum, class Visitor>
constexpr decltype(auto) visit_enum(Enum id, Visitor&& visitor) {
  if constexpr (kIndex + 1 < kCount) {
    if (static_cast<std::size_t>(id) != kIndex) {
      return visit_enum<kCount, kIndex + 1>(id, std::forward<Visitor>(visitor));
    }
  }
  return visitor(std::integral_constant<Enum, static_cast<Enum>(kIndex)>{});
}

// visit(type, [](auto tag) { using T = Stored<tag()>; ... })
template <class Visitor>
constexpr decltype(auto) visit(Type type, Visitor&& visitor) {
  return visit_enum<kTypes.size()>(type, std::forward<Visitor>(visitor));
}

}  // namespace rb
