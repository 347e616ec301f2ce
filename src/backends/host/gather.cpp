#include "backends/host/gather.h"

#include <cmath>
#include <cstring>

#include "backends/host/terms.h"

namespace rb::host {
namespace {

template <class From, class To>
struct Converter {
  static constexpr std::int64_t kWidth = sizeof(From);

  static void copy(std::byte* to, const std::byte* from) {
    From element;
    std::memcpy(&element, from, sizeof element);
    To converted;
    if constexpr (std::is_same_v<From, To>) {
      converted = element;
    } else if constexpr (std::is_same_v<From, Complex<To>>) {
      converted = std::abs(element.re) + std::abs(element.im);
    } else {
      converted = widened(element);
    }
    std::memcpy(to, &converted, sizeof converted);
  }

  static void strided(std::byte* to, const std::byte* from, std::int64_t stride,
                      std::size_t count) {
    if (stride == 1) {  // apart, so that the compiler vectorises it
      for (std::size_t i = 0; i < count; ++i) copy(to + i * sizeof(To), from + i * sizeof(From));
      return;
    }
    for (std::size_t i = 0; i < count; ++i) {
      copy(to + i * sizeof(To), from + static_cast<std::int64_t>(i) * stride * kWidth);
    }
  }

  static void listed(std::byte* to, const std::byte* from, const std::int64_t* places,
                     std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) copy(to + i * sizeof(To), from + places[i] * kWidth);
  }

  static constexpr Gather kGather{strided, listed};
};

}  // namespace

Gather gather_for(Type from, Type to) {
  return visit(from, [to](auto tag) {
    constexpr Type kFrom = decltype(tag)::value;
    constexpr Type kArithmetic = info(kFrom).arithmetic;
    using From = Stored<kFrom>;
    if (to == kFrom) return Converter<From, From>::kGather;
    if constexpr (!is_complex(kFrom)) {
      if (to != kArithmetic) return Converter<From, Stored<widest(kFrom)>>::kGather;
    }
    return Converter<From, Stored<kArithmetic>>::kGather;
  });
}

}  // namespace rb::host
