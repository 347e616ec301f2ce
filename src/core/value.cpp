#include "core/value.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>

namespace rb {
namespace {

static_assert(std::endian::native == std::endian::little, "a Value keeps its number in low bytes");

template <class Visitor>
auto visit_number(Value value, Visitor visitor) {
  switch (value.type) {
    case Type::i32:
      return visitor(value.as<std::int32_t>());
    case Type::i64:
      return visitor(value.as<std::int64_t>());
    case Type::f32:
      return visitor(value.as<float>());
    case Type::f64:
      return visitor(value.as<double>());
    default:
      return visitor(value.bits);
  }
}

}  // namespace

double Value::to_double() const {
  return visit_number(*this, [](auto number) { return static_cast<double>(number); });
}

std::string Value::text() const {
  if (std::isnan(to_double())) return "nan";
  return visit_number(*this, [](auto number) { return fmt::to_string(number); });
}

bool same_number(Value a, Value b) {
  return a == b || (std::isnan(a.to_double()) && std::isnan(b.to_double()));
}

}  // namespace rb
