#include "inputs/array_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

#include "inputs/fortran_order.h"
#include "inputs/parallel.h"

namespace rb {
namespace {

template <class T>
Number decode(const std::byte* item) {
  if constexpr (std::is_same_v<T, bool>) {
    return {*item == std::byte{0} ? 0.0L : 1.0L, 0};
  } else if constexpr (std::is_arithmetic_v<T>) {
    return {static_cast<long double>(load<T>(item, 0)), 0};
  } else if constexpr (sizeof(T) == 2) {
    return {to_float(load<T>(item, 0)), 0};
  } else {
    return {load<T>(item, 0).re, load<T>(item, 0).im};
  }
}

template <class T>
constexpr Encoding encoding(std::string_view code, Type type) {
  return {code, sizeof(T), type, decode<T>};
}

// Narrow integers widen to 64 bits, as they do in NumPy's sum.
// NumPy has no code for bf16, and ml_dtypes saves it as two raw bytes.
constexpr std::array kEncodings = {encoding<std::int32_t>("i4", Type::i32),
                                   encoding<std::uint32_t>("u4", Type::u32),
                                   encoding<std::int64_t>("i8", Type::i64),
                                   encoding<std::uint64_t>("u8", Type::u64),
                                   encoding<F16>("f2", Type::f16),
                                   encoding<BF16>("bfloat16", Type::bf16),
                                   encoding<BF16>("V2", Type::bf16),
                                   encoding<float>("f4", Type::f32),
                                   encoding<double>("f8", Type::f64),
                                   encoding<Complex<float>>("c8", Type::c64),
                                   encoding<Complex<double>>("c16", Type::c128),
                                   encoding<std::int8_t>("i1", Type::i64),
                                   encoding<std::uint8_t>("u1", Type::u64),
                                   encoding<std::int16_t>("i2", Type::i64),
                                   encoding<std::uint16_t>("u2", Type::u64),
                                   encoding<bool>("b1", Type::i64)};

bool is_verbatim(const Encoding& encoding, Type type) {
  return encoding.type == type && encoding.bytes == info(type).bytes;
}

template <class Word>
void reverse_each(std::span<std::byte> bytes) {
  vectorised([=] {
    for (std::size_t i = 0; i < bytes.size() / sizeof(Word); ++i) {
      const auto reversed = __builtin_bswap64(load<Word>(bytes.data(), i));
      store(bytes.data(), i, static_cast<Word>(reversed >> (64 - 8 * sizeof(Word))));
    }
  });
}

class ArrayReader {
 public:
  ArrayReader(FilePtr file, const ArrayLayout& layout, Type type)
      : file_(std::move(file)), layout_(layout), type_(type) {
    const auto axes = std::ranges::count_if(layout.shape, [](auto length) { return length > 1; });
    if (layout.fortran_order && axes > 1 && layout.count > 0) reorder_.emplace(file_, layout);
  }

  void read(std::uint64_t first, std::span<std::byte> out) const {
    if (is_verbatim(*layout_.encoding, type_)) return read_items(first, out);
    const auto bytes = info(type_).bytes;
    for (std::size_t done = 0; done < out.size() / bytes; done += kBatch) {
      convert(first + done, std::min(kBatch, out.size() / bytes - done), &out[done * bytes]);
    }
  }

  // Converts everything once, so that a value that does not fit is refused before any long work.
  void check_values() const {
    std::vector<std::byte> scratch(std::min(kBatch, layout_.count) * info(type_).bytes);
    for (std::uint64_t first = 0; first < layout_.count; first += kBatch) {
      convert(first, std::min(kBatch, layout_.count - first), scratch.data());
    }
  }

 private:
  static constexpr std::size_t kBatch = 1 << 19;

  void read_items(std::uint64_t first, std::span<std::byte> out) const {
    if (reorder_) {
      reorder_->read(first, out);
    } else {
      file_->read(layout_.start + first * layout_.encoding->bytes, out);
    }
    if (!layout_.big_endian) return;
    const auto width = layout_.encoding->bytes / scalars_in(layout_.encoding->type);
    if (width == 2) reverse_each<std::uint16_t>(out);
    if (width == 4) reverse_each<std::uint32_t>(out);
    if (width == 8) reverse_each<std::uint64_t>(out);
  }

  void convert(std::uint64_t first, std::size_t count, std::byte* out) const {
    const Encoding& from = *layout_.encoding;
    std::vector<std::byte> items(count * from.bytes);
    read_items(first, items);
    const auto number = [&](std::size_t i) { return from.decode(&items[i * from.bytes]); };
    std::size_t misfit = count;
    std::mutex mutex;
    for_each_chunk(count, [&](std::size_t begin, std::size_t end) {
      for (auto i = begin; i < end; ++i) {
        if (store_number(number(i), type_, out + i * info(type_).bytes)) continue;
        const std::scoped_lock lock(mutex);
        misfit = std::min(misfit, i);
        return;
      }
    });
    if (misfit == count) return;
    const auto [re, im] = number(misfit);
    file_->refuse(fmt::format(
        "element {} is {}{}, which does not fit {}; use --type {}", first + misfit,
        is_integer(from.type) ? fmt::format("{:.0f}", re) : fmt::to_string(static_cast<double>(re)),
        im == 0 ? "" : fmt::format("{:+}j", static_cast<double>(im)), info(type_).name,
        info(from.type).name));
  }

  FilePtr file_;
  ArrayLayout layout_;
  Type type_;
  mutable std::optional<FortranOrder> reorder_;
};

}  // namespace

const Encoding* find_encoding(std::string_view code) {
  const auto* found = std::ranges::find(kEncodings, code, &Encoding::code);
  return found == kEncodings.end() ? nullptr : found;
}

const Encoding& encoding_of(Type type) {
  return *std::ranges::find(kEncodings, type, &Encoding::type);
}

SourcePtr array_source(FilePtr file, const ArrayLayout& layout, Type type) {
  const auto reader = std::make_shared<ArrayReader>(std::move(file), layout, type);
  if (type != layout.encoding->type) reader->check_values();
  return std::make_shared<Source>(type, layout.count, std::bind_front(&ArrayReader::read, reader));
}

SourcePtr temporary_copy(const Source& source, const std::string& path) {
  constexpr std::uint64_t kPiece = 1 << 20;
  const auto file = File::temporary(path);
  std::vector<std::byte> piece;
  for (std::uint64_t first = 0; first < source.size(); first += kPiece) {
    piece.resize(std::min(kPiece, source.size() - first) * info(source.type()).bytes);
    source.read(first, piece);
    file->append(piece);
  }
  return raw_source(file, source.type());
}

SourcePtr raw_source(FilePtr file, Type type) {
  const auto bytes = info(type).bytes;
  if (file->size() % bytes != 0) {
    file->refuse(fmt::format(
        "{} bytes are not a whole number of {} elements of {} bytes; check --type and the file",
        file->size(), info(type).name, bytes));
  }
  const ArrayLayout layout{.encoding = &encoding_of(type), .count = file->size() / bytes};
  return array_source(std::move(file), layout, type);
}

}  // namespace rb
