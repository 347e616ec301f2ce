#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "inputs/source.h"

namespace rb {

// Where the offsets that cut an array into segments come from: a generator, a file or neither.
struct Segments {
  std::string generator;  // "uniform:16", "power_law" or "one_giant"
  std::string file;
  std::optional<Type> asked_type;
  // These are set by counted().
  std::string read{};  // what was made of the file
  std::uint64_t count = 0;
  Type type = Type::i32;
  std::uint64_t left_out = 0;  // elements before the first offset or after the last

  [[nodiscard]] bool given() const { return !generator.empty() || !file.empty(); }
  friend bool operator==(const Segments&, const Segments&) = default;
};

struct SegmentGenerator {
  std::string_view name;
  std::string_view description;
};

inline constexpr auto kSegmentGenerators = std::to_array<SegmentGenerator>({
    {"uniform:MAX", "lengths from 0 to MAX, all as likely"},
    {"power_law", "mostly short, and a few very long: a share of L^-1.1 have L elements or more"},
    {"one_giant", "half of the array in one segment, and the rest in segments of 1024"},
});

// Whether a word of --segments is meant as a generator, and not as a file.
bool names_generator(std::string_view word);

// A negative one comes out beyond every array.
std::uint64_t offset_at(const Source& offsets, std::uint64_t k);

// The rest throw UsageError: for a bad generator, file or offset, or for too many segments.

// The same segments, with their count and the type of their offsets in an array of n elements.
Segments counted(Segments segments, std::uint64_t n, std::uint64_t seed);
// The count + 1 offsets of counted segments. Generated ones are the same on every machine.
SourcePtr offsets_of(const Segments& segments, std::uint64_t n, std::uint64_t seed);
// The fewest elements that hold a file's segments.
std::uint64_t elements_needed(const Segments& segments);

}  // namespace rb
