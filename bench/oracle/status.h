#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace rb {

// In rising order of gravity.
enum class Status { ok, inaccurate, skipped, wrong, error };

inline constexpr std::array<std::string_view, 5> kStatusNames = {"ok", "inaccurate", "skipped",
                                                                 "wrong", "error"};

constexpr std::string_view name_of(Status status) {
  return kStatusNames.at(static_cast<std::size_t>(status));
}

}  // namespace rb
