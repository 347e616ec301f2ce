#include "inputs/segments.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>
#include <vector>

#include "core/offsets.h"
#include "core/text.h"
#include "inputs/computed.h"
#include "inputs/file.h"
#include "inputs/input_file.h"
#include "inputs/portable_math.h"
#include "inputs/random.h"

namespace rb {
namespace {

constexpr std::uint64_t kMostSegments = std::uint64_t{1} << 30;
constexpr const char* kSegmentChoices = "a file of offsets, uniform:MAX, power_law or one_giant";

// Of each segment in turn, before they are rounded down.
struct Lengths {
  Filler<double> fill;
  double mean;
};

Lengths lengths_of(const std::string& generator, std::uint64_t n, std::uint64_t seed) {
  const auto unit = [random = Random(seed, 2)](std::uint64_t k) {
    return from_one_to_two(random(k) & kFractionBits) - 1;
  };
  if (generator == "power_law") {
    // The share of segments with at least L elements is L^-1.1.
    return {by_index([=](std::uint64_t k) { return exponential(logarithm(1 - unit(k)) / -1.1); }),
            8};
  }
  if (generator == "one_giant") {
    // It starts a quarter of the way in.
    const auto giant = small_to_double(n / 2);
    return {by_index([=](std::uint64_t k) { return k == n / 4096 ? giant : 1024; }), 2048};
  }
  const auto most = parse_number<std::uint64_t>(generator.substr(generator.find(':') + 1));
  if (!generator.starts_with("uniform:") || !most || *most < 1 || *most > kMostElements) {
    throw UsageError(fmt::format("--segments '{}': give {}, where MAX is from 1 to {}", generator,
                                 kSegmentChoices, format_count(kMostElements)));
  }
  const double choices = small_to_double(*most + 1);
  return {by_index([=](std::uint64_t k) { return unit(k) * choices; }), (choices - 1) / 2};
}

// Calls `visit` with the end of each segment. The last is cut short at n.
template <class Visit>
void for_each_end(const std::string& generator, std::uint64_t n, std::uint64_t seed, Visit visit) {
  const Lengths lengths = lengths_of(generator, n, seed);
  if (static_cast<double>(n) / lengths.mean > kMostSegments) {
    throw UsageError(
        fmt::format("--segments {} cuts {} elements into over {} segments: give a smaller --size",
                    generator, format_count(n), format_count(kMostSegments)));
  }
  std::array<double, kBlock> block{};
  for (std::uint64_t first = 0, end = 0; end < n; first += kBlock) {
    lengths.fill(first, block);
    for (std::size_t k = 0; k < kBlock && end < n; ++k) {
      end = std::min(n, end + static_cast<std::int64_t>(block[k]));
      visit(end);
    }
  }
}

Type narrowest_for(std::uint64_t n) { return n <= INT32_MAX ? Type::i32 : Type::i64; }

// The reader's advice is about --input and its flags, none of which applies here.
std::string without_advice(const UsageError& fault, const std::string& path) {
  const std::string message = fault.what();
  return message.substr(0, message.find("; ", path.size()));
}

struct Offsets {
  Type type;
  std::vector<std::byte> bytes;
  std::string read;
};

Offsets read_offsets(const Segments& segments, std::uint64_t n) {
  const std::string& path = segments.file;
  std::error_code ignored;
  if (!std::filesystem::exists(path, ignored)) {
    throw UsageError(
        fmt::format("--segments '{}': there is no such file; give {}", path, kSegmentChoices));
  }
  Account account;
  SourcePtr offsets;
  try {
    InputFile input{.path = path, .type = segments.asked_type, .text_type = narrowest_for(n)};
    // A first offset such as 2000 is no year, and "0,3" is no fraction.
    if (parse_number<int>(File::open(path)->text(0, 1))) input.layout.header = 0;
    input.keeps_shape = true;
    offsets = open_input(input, account);
  } catch (const UsageError& fault) {
    throw UsageError(
        fmt::format("--segments {}; give whole numbers, one to a line or as a .npy array",
                    without_advice(fault, path)));
  }
  const auto refuse = [&](const std::string& cause) {
    throw UsageError(fmt::format("--segments {}: {}", path, cause));
  };
  if (!is_integer(offsets->type()))
    refuse(fmt::format("it holds {}, and offsets must be integers", info(offsets->type()).name));
  if (std::ranges::count(account.shape, 1) + 1 < std::ssize(account.shape)) {
    refuse(fmt::format("it has the shape {}, and offsets must have one dimension",
                       fmt::join(account.shape, "x")));
  }
  if (offsets->size() == 0) refuse("it is empty, and k segments need k + 1 offsets");
  if (offsets->size() > kMostSegments + 1)
    refuse(fmt::format("it has over {} segments", format_count(kMostSegments)));
  if (!account.doubts.empty())
    refuse(account.doubts.front().substr(0, account.doubts.front().find(", ")));
  std::vector<std::byte> bytes(offsets->size() * info(offsets->type()).bytes);
  offsets->read(0, bytes);
  return {offsets->type(), std::move(bytes), account.read};
}

Offsets checked_offsets(const Segments& segments, std::uint64_t n) {
  Offsets offsets = read_offsets(segments, n);
  try {
    require_offsets(offsets.bytes, offsets.type, n);
  } catch (const UsageError& fault) {
    throw UsageError(fmt::format("--segments {}: {}", segments.file, fault.what()));
  }
  return offsets;
}

}  // namespace

bool names_generator(std::string_view word) {
  const std::string name = lower(trim(word.substr(0, word.find_first_of(":,"))));
  return std::ranges::any_of(kSegmentGenerators, [&](const SegmentGenerator& known) {
    return name == known.name.substr(0, known.name.find(':'));
  });
}

std::uint64_t offset_at(const Source& offsets, std::uint64_t k) {
  std::uint64_t bits = 0;
  offsets.read(k, std::as_writable_bytes(std::span(&bits, 1)).first(info(offsets.type()).bytes));
  return offsets.type() == Type::i32 ? static_cast<std::int32_t>(bits) : bits;
}

Segments counted(Segments segments, std::uint64_t n, std::uint64_t seed) {
  if (!segments.file.empty()) {
    auto [type, bytes, read] = checked_offsets(segments, n);
    const SourcePtr offsets = source_from_bytes(type, std::move(bytes));
    segments.count = offsets->size() - 1;
    segments.left_out = n - (offset_at(*offsets, segments.count) - offset_at(*offsets, 0));
    segments.type = type;
    segments.read = read;
    return segments;
  }
  segments.type = segments.asked_type.value_or(narrowest_for(n));
  if (std::array<std::byte, 8> last{};
      !store_number({static_cast<long double>(n), 0}, segments.type, last.data())) {
    throw UsageError(fmt::format("--offsets-type {} cannot count {} elements: choose i64",
                                 info(segments.type).name, format_count(n)));
  }
  segments.count = 0;
  for_each_end(segments.generator, n, seed, [&](std::uint64_t /*end*/) { ++segments.count; });
  return segments;
}

SourcePtr offsets_of(const Segments& segments, std::uint64_t n, std::uint64_t seed) {
  if (!segments.file.empty()) {
    auto [type, bytes, read] = checked_offsets(segments, n);
    if (type == segments.type && bytes.size() == (segments.count + 1) * info(type).bytes)
      return source_from_bytes(type, std::move(bytes));
    throw UsageError(fmt::format("--segments {}: it changed during the run", segments.file));
  }
  const std::size_t width = info(segments.type).bytes;
  std::vector<std::byte> bytes((segments.count + 1) * width);
  std::size_t k = 0;
  for_each_end(segments.generator, n, seed, [&](std::uint64_t end) {
    if (width == sizeof end) return store(bytes.data(), ++k, end);
    store(bytes.data(), ++k, static_cast<std::uint32_t>(end));
  });
  return source_from_bytes(segments.type, std::move(bytes));
}

std::uint64_t elements_needed(const Segments& segments) {
  auto [type, bytes, read] = read_offsets(segments, kMostElements);
  const SourcePtr offsets = source_from_bytes(type, std::move(bytes));
  std::uint64_t most = 0;
  for (std::uint64_t k = 0; k < offsets->size(); ++k) {
    // Any other is left for counted() to refuse.
    if (const auto offset = offset_at(*offsets, k); offset <= kMostElements)
      most = std::max(most, offset);
  }
  return most;
}

}  // namespace rb
