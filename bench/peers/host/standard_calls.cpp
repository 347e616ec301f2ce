// Every function object here has a type local to this file. That keeps the linker from taking one
// instruction set's copy of an algorithm for another's.
#include "peers/host/standard_calls.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#ifdef TBB_VERSION_TEXT
#include <execution>
#endif

namespace rb::host {
namespace {

template <Op op, class T>
constexpr T start() {
  using Limits = std::numeric_limits<T>;
  if constexpr (op == Op::min) return Limits::has_infinity ? Limits::infinity() : Limits::max();
  if constexpr (op == Op::max) return Limits::has_infinity ? -Limits::infinity() : Limits::min();
  if constexpr (op == Op::bit_and) return ~T{0};
  return 0;
}

template <Op op, class T>
struct Combine {
  T operator()(T a, T b) const {
    if constexpr (op == Op::min) return b < a ? b : a;
    if constexpr (op == Op::max) return a < b ? b : a;
    if constexpr (op == Op::bit_and) return a & b;
    if constexpr (op == Op::bit_or) return a | b;
    if constexpr (op == Op::bit_xor) return a ^ b;
    return a + b;
  }
};

template <Op op, class T>
struct Term {
  T operator()(T x) const {
    if constexpr (op == Op::sumsq) return x * x;
    if constexpr (op == Op::asum) return std::abs(x);
    return x;
  }
  T operator()(T x, T y) const { return x * y; }
};

template <Op op, class T>
T accumulate(const T* x, const T* y, std::size_t n) {
  if constexpr (op == Op::dot) {
    return std::inner_product(x, x + n, y, start<op, T>(), Combine<op, T>(), Term<op, T>());
  } else {
    return std::accumulate(x, x + n, start<op, T>(), [](T total, T element) {
      return Combine<op, T>()(total, Term<op, T>()(element));
    });
  }
}

#ifdef TBB_VERSION_TEXT
// libstdc++ defines std::reduce as this call with a transform that does nothing. It keeps a cache
// line of partial sums for our function object, and only one vector for std::plus.
template <Op op, class T>
T reduce(const T* x, const T* y, std::size_t n) {
  const auto& policy = std::execution::par_unseq;
  if constexpr (op == Op::dot) {
    return std::transform_reduce(policy, x, x + n, y, start<op, T>(), Combine<op, T>(),
                                 Term<op, T>());
  } else {
    return std::transform_reduce(policy, x, x + n, start<op, T>(), Combine<op, T>(), Term<op, T>());
  }
}
#endif

template <class T, T (*algorithm)(const T*, const T*, std::size_t)>
std::uint64_t call(const std::byte* x, const std::byte* y, std::size_t n) {
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  return std::bit_cast<Bits>(
      algorithm(reinterpret_cast<const T*>(x), reinterpret_cast<const T*>(y), n));
}

template <Op op, class T>
StandardCall call_of([[maybe_unused]] Algorithm algorithm) {
#ifdef TBB_VERSION_TEXT
  if (algorithm == Algorithm::reduce) return &call<T, reduce<op, T>>;
#endif
  return &call<T, accumulate<op, T>>;
}

}  // namespace

StandardCall STANDARD_CALL(Algorithm algorithm, Op op, Type type) {
  return visit(op, [&](auto op_tag) {
    return visit(type, [&](auto type_tag) -> StandardCall {
      constexpr Op kOp = decltype(op_tag)::value;
      constexpr Family kFamily = info(kOp).family;
      constexpr bool kIsOffered =
          !info(kOp).skips_nan() &&
          (kFamily == Family::additive || kFamily == Family::extreme || kFamily == Family::bitwise);
      using T = Stored<decltype(type_tag)::value>;
      if constexpr (!is_defined(kOp, decltype(type_tag)::value) || !std::is_arithmetic_v<T> ||
                    !kIsOffered) {
        return nullptr;
      } else if constexpr (std::is_integral_v<T> && kFamily != Family::extreme) {
        return call_of<kOp, std::make_unsigned_t<T>>(algorithm);  // signed overflow is undefined
      } else {
        return call_of<kOp, T>(algorithm);
      }
    });
  });
}

}  // namespace rb::host
