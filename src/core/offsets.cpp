#include "core/offsets.h"

#include <fmt/format.h>

#include <utility>

namespace rb {
namespace {

template <class T>
void require_rising(std::span<const T> offsets, std::uint64_t n) {
  for (std::size_t k = 0; k < offsets.size(); ++k) {
    if (std::cmp_less(offsets[k], 0) || std::cmp_greater(offsets[k], n)) {
      throw UsageError(
          fmt::format("offset {} is {}, outside the array of {} elements", k, offsets[k], n));
    }
    if (k > 0 && offsets[k] < offsets[k - 1]) {
      throw UsageError(fmt::format("offset {} is {}, less than the {} before it", k, offsets[k],
                                   offsets[k - 1]));
    }
  }
}

}  // namespace

void require_offsets(std::span<const std::byte> offsets, Type type, std::uint64_t n) {
  visit(type, [&](auto tag) {
    using T = Stored<decltype(tag)::value>;
    if constexpr (std::is_integral_v<T>) {
      require_rising<T>({reinterpret_cast<const T*>(offsets.data()), offsets.size() / sizeof(T)},
                        n);
    }
  });
}

}  // namespace rb
