#include "inputs/source.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace rb {

SourcePtr source_from_bytes(Type type, std::vector<std::byte> bytes) {
  const std::size_t width = info(type).bytes;
  const std::uint64_t size = bytes.size() / width;
  return std::make_shared<Source>(
      type, size, [width, bytes = std::move(bytes)](std::uint64_t first, auto out) {
        std::copy_n(bytes.data() + first * width, out.size(), out.data());
      });
}

SourcePtr slice(SourcePtr whole, std::uint64_t first, std::uint64_t count) {
  const Type type = whole->type();
  return std::make_shared<Source>(type, count,
                                  [whole = std::move(whole), first](std::uint64_t at, auto out) {
                                    whole->read(first + at, out);
                                  });
}

SourcePtr strided(SourcePtr whole, std::uint64_t stride, std::uint64_t offset) {
  constexpr std::uint64_t kLongestRead = 1 << 19;
  if (stride == 0) return source_from_bytes(whole->type(), {});
  if (stride == 1 && offset == 0) return whole;
  const auto read = [=](std::uint64_t first, std::span<std::byte> out) {
    if (stride == 1) return whole->read(offset + first, out);
    const auto bytes = info(whole->type()).bytes;
    const auto batch = std::max<std::uint64_t>(kLongestRead / stride, 1);
    std::vector<std::byte> dense;
    for (std::uint64_t done = 0; done < out.size() / bytes; done += batch) {
      const auto count = std::min(batch, out.size() / bytes - done);
      dense.resize(((count - 1) * stride + 1) * bytes);
      whole->read(offset + (first + done) * stride, dense);
      for (std::uint64_t i = 0; i < count; ++i) {
        std::memcpy(&out[(done + i) * bytes], &dense[i * stride * bytes], bytes);
      }
    }
  };
  const std::uint64_t size = offset < whole->size() ? (whole->size() - offset - 1) / stride + 1 : 0;
  return std::make_shared<Source>(whole->type(), size, read);
}

}  // namespace rb
